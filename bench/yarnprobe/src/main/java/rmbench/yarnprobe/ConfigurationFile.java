package rmbench.yarnprobe;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Writes random configuration files. They share a few keys, so that one property often meets another. */
final class ConfigurationFile {
  private static final String DECLARATIONS = String.join("\n",
      "<!ENTITY n \"7\">", "<!ENTITY n \"8\">", "<!ENTITY two '&n;-&amp;&n;'>", "<!ENTITY key \"&#x61;\">",
      "<!-- <!ENTITY late \"1\"> -->", "<!ENTITY % more \"<!ENTITY late '2'>\">", "%more;",
      "<!ENTITY whole \"<property><name>b</name><value>&two;</value></property>\">", "<!ENTITY loop \"&loop;\">");

  private final Random random;
  private final boolean declares;

  ConfigurationFile(Random random) {
    this.random = random;
    declares = random.nextInt(3) == 0;
  }

  /** A file that may include inc.xml, if asked. */
  String write(boolean includes) {
    StringBuilder out = new StringBuilder(oneOf("", "", "<?xml version=\"1.0\"?>\r\n"));
    out.append(declares ? "<!DOCTYPE configuration [" + DECLARATIONS + "]>" : "");
    out.append("<configuration xmlns:xi=\"http://www.w3.org/2001/XInclude\">");
    for (int left = random.nextInt(7); left > 0; left--) {
      out.append(switch (random.nextInt(10)) {
        case 0 -> oneOf("<note>x</note>", "<!-- x -->", "<?x y?>", "<xi:include/>", declares ? "&whole;" : "x");
        case 1 -> "<group>" + property() + "</group>";
        case 2 -> includes ? include() : property();
        default -> property();
      });
    }
    if (random.nextInt(25) == 0) {
      out.append(oneOf("&undeclared;", "&loop;", "<property>", "<xi:include href=\"absent.xml\"/>"));
    }
    return out.append("</configuration>").toString();
  }

  private String include() {
    String fallback = "<xi:fallback>" + property() + "</xi:fallback></xi:include>";
    return oneOf("<xi:include href=\"inc.xml\"/>", "<xi:include href=\"inc.xml\">" + fallback,
        "<xi:include href=\"absent.xml\">" + fallback);
  }

  private String property() {
    String name = oneOf("a", "b", "c", declares ? "&key;" : "a");
    if (random.nextInt(5) == 0) {
      return "<property name=\"" + name + "\"" + oneOf("", " value=\"\"", " value=\"" + value() + "\"")
          + oneOf("", "", " final=\"true\"") + "/>";
    }
    List<String> parts = new ArrayList<>();
    parts.add(random.nextInt(15) == 0 ? "" : "<name>" + oneOf(name, name, "\n " + name + " ") + "</name>");
    parts.add(random.nextInt(4) > 0 ? "<value>" + value() + "</value>"
        : oneOf("", "<value/>", "<value> </value>", "<value><![CDATA[&n;<]]></value>", "<value>1<b>2</b><!-- 3 -->4</value>"));
    parts.add(oneOf("", "", "", "<final>true</final>", "<final>false</final>", "<final/>"));
    if (random.nextInt(3) == 0) {
      parts.add(oneOf("<description>a <b>c</b></description>", "<display-name>x</display-name>", "<upgrade add=\"true\"/>",
          "<source>s</source>", "<entries><entry><value>9</value></entry></entries>",
          "<depends-on><property><name>c</name></property></depends-on>"));
    }
    Collections.shuffle(parts, random);
    return "<property>" + String.join("", parts) + "</property>";
  }

  private String value() {
    return switch (random.nextInt(6)) {
      case 0 -> oneOf("${a}", "${b}", "${c}", "${absent}", "${}", "$${env.ORACLE_SET}");
      case 1 -> oneOf("x${env.ORACLE_SET}y", "${env.ORACLE_EMPTY:-5}", "1${env.ORACLE_EMPTY-5}", "${env.ORACLE_UNSET-5}",
          "${env.ORACLE_UNSET}", "${env.ORACLE_UNSET:-${env.ORACLE_SET}}", "${${env.ORACLE_SET}}", "${env.ORACLE_SET:}");
      case 2 -> declares ? oneOf("&n;", "&two;", "&late;0", "&amp;n;") : "&#49;&lt;";
      default -> Integer.toString(random.nextInt(100));
    };
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
