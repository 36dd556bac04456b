package profiles

import (
	"bytes"
	"cmp"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/google/pprof/driver"
	"github.com/google/pprof/profile"
)

// standalone adapts pprof's page to having no server behind it.
//
//go:embed standalone.html
var standalone string

const emptyGraph = `<!DOCTYPE html><meta charset="utf-8"><title>Empty profile</title>
<p style="font: 14px system-ui, sans-serif; color: #555">This profile has no samples: nothing of its kind was recorded in the window.</p>
`

// driverMu guards pprof's driver, which keeps its options in globals.
var driverMu sync.Mutex

// FlameGraph draws the profile in a file as one HTML page that needs no server
// and no network. A profile with no samples gives a page that says so.
func FlameGraph(path string) ([]byte, error) {
	p, err := readProfile(path)
	if err != nil {
		return nil, err
	}
	return draw(p, path)
}

func readProfile(path string) (*profile.Profile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%s: expected a pprof profile: %w", path, err)
	}
	return p, nil
}

func draw(p *profile.Profile, path string) ([]byte, error) {
	if len(p.Sample) == 0 {
		return []byte(emptyGraph), nil
	}

	driverMu.Lock()
	defer driverMu.Unlock()
	defer lendConfigDir()()
	page := httptest.NewRecorder()
	err := driver.PProf(&driver.Options{
		// With no port at all, the driver would open a socket to find a free one.
		Flagset: newFlags("-http=localhost:0", "-no_browser", "-symbolize=none", "-sample_index=", "-functions", "profile"),
		Fetch:   parsed{p},
		UI:      silent{},
		HTTPServer: func(server *driver.HTTPServerArgs) error {
			server.Handlers["/flamegraph"].ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/flamegraph", nil))
			if page.Code != http.StatusOK {
				return fmt.Errorf("pprof: %s", bytes.TrimSpace(page.Body.Bytes()))
			}
			return nil
		},
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return bytes.Replace(page.Body.Bytes(), []byte("</head>"), []byte(standalone+"</head>"), 1), nil
}

// lendConfigDir is for a process with no home, as in many containers. The driver insists on a
// folder for its settings, though it needs none of them, so it is given one that cannot exist.
func lendConfigDir() (takeBack func()) {
	if _, err := os.UserConfigDir(); err == nil {
		return func() {}
	}
	name := cmp.Or(map[string]string{"darwin": "HOME", "windows": "AppData"}[runtime.GOOS], "XDG_CONFIG_HOME")
	old, wasSet := os.LookupEnv(name)
	_ = os.Setenv(name, os.DevNull) // if this fails, so does the driver, which says why
	return func() {
		if wasSet {
			_ = os.Setenv(name, old)
		} else {
			_ = os.Unsetenv(name)
		}
	}
}

// parsed hands the driver a profile, so that it never takes a path for a URL.
type parsed struct{ profile *profile.Profile }

func (p parsed) Fetch(string, time.Duration, time.Duration) (*profile.Profile, string, error) {
	return p.profile, "", nil
}

// flags gives the driver a command line of its own in place of the process's.
type flags struct {
	*flag.FlagSet
	args []string
}

func newFlags(args ...string) flags {
	return flags{flag.NewFlagSet("pprof", flag.ContinueOnError), args}
}

func (f flags) StringList(name, value, usage string) *[]*string {
	return &[]*string{f.String(name, value, usage)}
}
func (flags) ExtraUsage() string   { return "" }
func (flags) AddExtraUsage(string) {}

func (f flags) Parse(usage func()) []string {
	f.Usage = usage
	if f.FlagSet.Parse(f.args) != nil {
		return nil
	}
	return f.Args()
}

// silent keeps the driver off the terminal.
type silent struct{}

func (silent) ReadLine(string) (string, error)     { return "", io.EOF }
func (silent) Print(...any)                        {}
func (silent) PrintErr(...any)                     {}
func (silent) IsTerminal() bool                    { return false }
func (silent) WantBrowser() bool                   { return false }
func (silent) SetAutoComplete(func(string) string) {}
