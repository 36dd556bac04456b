package outdir

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lock opens a file that nobody else may open, and that goes when it is closed.
func lock(path string) (*os.File, func(), error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, nil, err
	}
	const unshared = 0
	handle, err := windows.CreateFile(name, windows.GENERIC_WRITE|windows.DELETE, unshared, nil, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		err = ErrBusy
	}
	if err != nil {
		return nil, nil, err
	}
	file := os.NewFile(uintptr(handle), path)
	return file, func() { _ = file.Close() }, nil
}
