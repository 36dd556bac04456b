package text

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecodeFollowsTheByteOrderMark(t *testing.T) {
	for data, want := range map[string]string{
		"é": "é", "\xef\xbb\xbfé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é", "\xe9": "\xe9", "": "",
	} {
		decoded, err := Decode([]byte(data), 10)
		require.NoError(t, err)
		assert.Equal(t, want, string(decoded))
	}
}

func TestALargeFileIsRefusedWithoutBeingRead(t *testing.T) {
	const limit = 1 << 20
	path := filepath.Join(t.TempDir(), "large")
	require.NoError(t, os.WriteFile(path, make([]byte, 2*limit), 0o600))
	data, err := ReadFile(path, limit)
	require.NoError(t, err)
	assert.Len(t, data, limit+1)
	_, err = Decode(data, limit)
	assert.ErrorContains(t, err, "limit of 1 MiB")
}

func TestLists(t *testing.T) {
	assert.Equal(t, "none", List(nil))
	assert.Equal(t, "a, b", Keys(map[string]int{"b": 1, "a": 2}))
	assert.True(t, strings.HasSuffix(List(slices.Repeat([]string{"x"}, 30)), "x and 6 more"))
}
