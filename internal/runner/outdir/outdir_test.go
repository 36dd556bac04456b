package outdir

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	found := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		found[entry.Name()] = string(data)
	}
	return found
}

func TestOnlyOneHoldsAFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "deep")
	var holders, claims atomic.Int64
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 200 {
				if release, err := Claim(dir); err == nil {
					assert.EqualValues(t, 1, holders.Add(1))
					assert.ErrorIs(t, Check(dir), ErrBusy)
					holders.Add(-1)
					claims.Add(1)
					release()
				}
			}
		})
	}
	all.Wait()
	assert.Positive(t, claims.Load())
	require.NoError(t, Check(dir))
	assert.Empty(t, contents(t, dir))
}

func TestWhatACrashLeftIsNoClaimAndNoWork(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, draftName), 0o700))
	for _, name := range []string{lockName, ".gitkeep", filepath.Join(draftName, "b")} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	release, err := ClaimEmpty(dir)
	require.NoError(t, err)
	require.NoError(t, Replace(dir, []string{"a", "b"}, func(draft string) error { return os.WriteFile(filepath.Join(draft, "a"), []byte("1"), 0o600) }))
	release()
	assert.Equal(t, map[string]string{".gitkeep": "", "a": "1"}, contents(t, dir))
	_, err = ClaimEmpty(dir)
	require.ErrorIs(t, err, ErrNotEmpty)
	assert.NoError(t, Check(dir), "a refusal keeps no claim")
}

func TestASetIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, Write(dir, map[string][]byte{"a": []byte("old"), "b": []byte("old"), "notes": []byte("mine")}))
	replace := func(ending error) error {
		return Replace(dir, []string{"a", "b"}, func(draft string) error {
			require.NoError(t, os.WriteFile(filepath.Join(draft, "a"), []byte("new"), 0o600))
			return ending
		})
	}
	require.ErrorIs(t, replace(context.Canceled), context.Canceled)
	assert.Equal(t, map[string]string{"a": "old", "b": "old", "notes": "mine"}, contents(t, dir))
	require.NoError(t, replace(nil))
	assert.Equal(t, map[string]string{"a": "new", "notes": "mine"}, contents(t, dir))
}
