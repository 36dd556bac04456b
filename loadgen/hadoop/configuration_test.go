package hadoop

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/core"
)

var configurations = flag.String("configurations", "testdata/configurations.yaml", "what the probe's ConfigurationOracle wrote")

// TestAgreesWithHadoopsConfiguration reads site.xml, if there is one, and then main.xml, as Hadoop's own class did.
func TestAgreesWithHadoopsConfiguration(t *testing.T) {
	data, err := os.ReadFile(*configurations)
	require.NoError(t, err)
	var oracle struct {
		Environment map[string]string
		Cases       []struct {
			Files, Values map[string]string
			Refused       bool
		}
	}
	require.NoError(t, yaml.Unmarshal(data, &oracle))
	require.NotEmpty(t, oracle.Cases)
	for name, value := range oracle.Environment {
		t.Setenv(name, value)
	}
	folder, refused := t.TempDir(), 0
	for i, c := range oracle.Cases {
		for name, content := range c.Files {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
		}
		values, err := valuesOf(folder, c.Files)
		if c.Refused {
			refused++
			assert.Error(t, err, "case %d: %v", i, c.Files)
		} else if assert.NoError(t, err, "case %d: %v", i, c.Files) {
			assert.Equal(t, c.Values, values, "case %d: %v", i, c.Files)
		}
	}
	t.Logf("%d cases, of which Hadoop refuses %d", len(oracle.Cases), refused)
}

func valuesOf(folder string, files map[string]string) (map[string]string, error) {
	var read Files
	var err error
	read.queues, err = new(Files).readXML(filepath.Join(folder, "main.xml"), []byte(files["main.xml"]), "file")
	if site, ok := files["site.xml"]; ok && err == nil {
		read.site, err = new(Files).readXML(filepath.Join(folder, "site.xml"), []byte(site), "file")
	}
	if err != nil {
		return nil, err
	}
	all := read.properties()
	values := map[string]string{}
	for key, p := range all {
		s := newSettings("", all)
		switch value := s.lookup(key); {
		case s.err != nil:
			values[key] = "unresolved"
		case p.hasValue:
			values[key] = value
		}
	}
	return values, nil
}

func caseFile(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", "xml", name))
	require.NoError(t, err)
	return string(data)
}

func TestFilesThatMeanOnePlainQueue(t *testing.T) {
	plain := configured(t, configuration(oneQueue))
	assert.Equal(t, plain, configured(t, caseFile(t, "entity.xml")))
	assert.Equal(t, plain, configured(t, caseFile(t, "empty-final.xml")))

	config, warnings, err := configure(caseFile(t, "ambari-elements.xml"), core.Config{})
	require.NoError(t, err)
	assert.Equal(t, plain, config)
	assert.Equal(t, []string{"cs.xml: as in Hadoop, these elements are skipped: <display-name>, <on-ambari-upgrade>"}, warnings)
}

func TestEntitiesThatAreRefused(t *testing.T) {
	doubling := func(leaf string, levels int) string {
		declarations := fmt.Sprintf("<!ENTITY e%d '%s'>", levels, leaf)
		for i := range levels {
			declarations += fmt.Sprintf("<!ENTITY e%d '&e%d;&e%[2]d;'>", i, i+1)
		}
		return declarations
	}
	for declarations, want := range map[string]string{
		`<!ENTITY e0 SYSTEM "other.txt">`:                    `"e0" is external`,
		`<!ENTITY e0 "&e1;"><!ENTITY e1 PUBLIC "x" "o.txt">`: `"e1" is external`,
		`<!ENTITY % p SYSTEM "other.dtd">%p;`:                `"%p" is external`,
		`<!ENTITY e0 "a&e0;">`:                               "contains itself",
		`<!ENTITY % p "&#37;p;">%p;`:                         "contains itself",
		`<!ENTITY e1 "x">`:                                   "invalid character entity &e0;",
		doubling("", 40):                                     "100000 uses",
		doubling(strings.Repeat("x", 1<<20), 6):              "32 MiB",
	} {
		for _, property := range []string{`<property name="k" value="&e0;"/>`, `<property><value>&e0;</value></property>`} {
			_, _, err := configure("<!DOCTYPE configuration ["+declarations+"]><configuration>"+property+"</configuration>", core.Config{})
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestNoMessageQuotesTheEnvironment(t *testing.T) {
	const named = "root.queues=a,${env.S} root.a.capacity=100 "
	for _, c := range []struct{ secret, settings, want string }{
		{"hush", named, "root.${env.S}"},
		{"hush,hush2", named, "root.${env.S}, root.${env.S}#2"},
		{"hush,hush", named, "listed twice"},
		{"hush.x", named, `found "${env.S}"`},
		{"hush ${hush}", named, "${env.S} cannot be resolved"},
		{"hush", "root.queues=a,${${env.S}} root.a.capacity=100", "${${env.S}} cannot be resolved"},
		{"hush", "root.queues=a,q-${env.UNSET:-${env.S}} root.a.capacity=100", "root.q-${env.UNSET:-${env.S}}"},
		{"hush", "root.queues=a,${yarn.other} yarn.other=${env.S} root.a.capacity=100", "root.${env.S}"},
		{"hush", "root.queues=a,${env.S} root.a.capacity=90", "root.${env.S}.capacity is not set"},
		{"hush", named + "root.hush.state=x", "root.${env.S}.state: expected"},
		{"hush", named + "root.hush.queues=b root.hush.b.priority=1", "root.${env.S}.b.priority"},
		{"hush", named + "root.hush.ordering-policy=x", "root.${env.S}.ordering-policy"},
		{"hush", named + "root.hush.capacity=0%", "root.${env.S}.capacity"},
		{"hush", "root.queues=a root.a.capacity=${env.S}", `found "${env.S}"`},
		{"hush", "root.queues=a root.a.capacity=[memory=60Gi,${env.S}=1]", "other resources in root.a.capacity"},
		{"73.5", "root.queues=a root.a.capacity=${env.S}", "totals an amount that depends on the environment"},
		{"7351", "root.queues=a root.a.capacity=[memory=9999] root.a.maximum-capacity=[memory=${env.S}]", "the maximum is an amount that"},
	} {
		t.Setenv("S", c.secret)
		_, warnings, err := configure(configuration(c.settings), core.Config{})
		said := fmt.Sprint(warnings, err)
		assert.Contains(t, said, c.want)
		assert.NotContains(t, said, c.secret[:4])
	}
}
