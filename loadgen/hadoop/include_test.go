package hadoop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func including(href string) string { return fmt.Sprintf(`<xi:include href="%s"/>`, href) }

func propertyOf(key, value string) string {
	return fmt.Sprintf(`<property name=%q value=%q/>`, key, value)
}

// readWithIncludes saves files in a new folder, and reads main.xml there, which holds the elements.
func readWithIncludes(t *testing.T, elements string, files map[string]string) (properties, error) {
	folder := t.TempDir()
	main := `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + elements + "</configuration>"
	require.NoError(t, os.Mkdir(filepath.Join(folder, "sub"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "main.xml"), []byte(main), 0o600))
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	file, err := new(Files).readXML(filepath.Join(folder, "main.xml"), []byte(main), "yarn-site.xml")
	return file.properties, err
}

func TestIncludesAreReadInPlace(t *testing.T) {
	properties, err := readWithIncludes(t, propertyOf("a", "main")+including("sub/one.xml")+propertyOf("b", "main")+
		`<xi:include href="absent.xml"> <xi:fallback>`+propertyOf("d", "fallback")+`</xi:fallback></xi:include>`+
		`<xi:include href="sub/two.xml"><xi:fallback>`+propertyOf("c", "fallback")+`</xi:fallback></xi:include>`,
		map[string]string{
			"sub/one.xml": "\ufeff<configuration>\r\n" + propertyOf("a", "one") + propertyOf("b", "one") + including("two.xml") + "</configuration>",
			"sub/two.xml": propertyOf("c", "two"),
		})
	require.NoError(t, err)
	values := map[string]string{}
	for key, p := range properties {
		values[key] = p.value
	}
	assert.Equal(t, map[string]string{"a": "one", "b": "main", "c": "two", "d": "fallback"}, values)
	assert.Equal(t, "one.xml", filepath.Base(properties["a"].file))
	assert.Equal(t, 2, properties["a"].line)
}

func TestBadIncludes(t *testing.T) {
	files := map[string]string{
		"loop.xml": including("main.xml"), "broken.xml": "\n<property>", "empty.xml": "<configuration/>",
		"environ":   "A=x&secret\x00B=y\x00",
		"large.xml": "<!--" + strings.Repeat(" ", MaxXMLSize/16) + "-->",
	}
	for i := range maxIncludeDepth + 1 {
		files[fmt.Sprint("deep", i)] = including(fmt.Sprint("deep", i+1))
	}
	for elements, want := range map[string]string{
		including("absent.xml"):                               "line 1: include: ",
		including("loop.xml"):                                 "loop.xml includes itself",
		including("broken.xml"):                               "broken.xml: line 2",
		including("environ"):                                  "found binary data",
		including("sub"):                                      "not a regular file",
		including("deep0"):                                    "16 levels",
		including("file:///main.xml"):                         "is a URL",
		including("hdfs:main.xml"):                            "is a URL",
		strings.Repeat(including("empty.xml"), maxIncludes+1): "1000 files",
		strings.Repeat(including("large.xml"), 16):            "larger than the limit of 32 MiB",
	} {
		_, err := readWithIncludes(t, elements, files)
		assert.ErrorContains(t, err, want)
	}
}
