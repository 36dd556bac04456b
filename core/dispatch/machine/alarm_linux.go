package machine

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// alarm makes Go's timers punctual. An idle runtime waits in epoll for whole milliseconds, but it
// looks at its timers whenever a file becomes ready. So this is a timerfd that nobody reads.
type alarm struct {
	file *os.File // nil if the kernel refused; the error of block costs then shows it
	fd   int
}

func newAlarm() *alarm {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return &alarm{fd: -1}
	}
	return &alarm{os.NewFile(uintptr(fd), "timerfd"), fd}
}

func (a *alarm) set(after time.Duration) {
	_ = unix.TimerfdSettime(a.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(max(after, 1)))}, nil)
}

func (a *alarm) close() { _ = a.file.Close() }
