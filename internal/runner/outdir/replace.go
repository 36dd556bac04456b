package outdir

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// draftName is the folder in which files wait until their whole set is written.
const draftName = ".rmbench-draft"

// Replace gives write an empty folder, and if it succeeds moves a set of files from there into a folder that the caller
// has claimed. A file of the set that was not written is removed, since it would pass for part of the new set.
func Replace(dir string, set []string, write func(draft string) error) error {
	for _, name := range set {
		if err := checkWritable(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	draft := filepath.Join(dir, draftName)
	if err := cmp.Or(os.RemoveAll(draft), os.Mkdir(draft, 0o777)); err != nil { // a crash may have left one
		return err
	}
	defer os.RemoveAll(draft)
	if err := write(draft); err != nil {
		return err
	}
	if _, err := os.Stat(draft); err != nil { // if it was removed meanwhile, the old set is all there is
		return err
	}
	for _, name := range set {
		err := os.Rename(filepath.Join(draft, name), filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			err = os.RemoveAll(filepath.Join(dir, name))
		}
		if err != nil {
			return &fs.PathError{Op: "replace", Path: filepath.Join(dir, name), Err: errors.Unwrap(err)}
		}
	}
	return nil
}

// Write is [Replace] for files that are at hand, by name.
func Write(dir string, files map[string][]byte) error {
	return Replace(dir, slices.Sorted(maps.Keys(files)), func(draft string) (err error) {
		for name, data := range files {
			err = cmp.Or(err, os.WriteFile(filepath.Join(draft, name), data, 0o666))
		}
		return err
	})
}

// checkWritable finds a folder or a protected file in the way, before any work is done. It changes nothing.
func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}
