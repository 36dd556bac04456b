package metered

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const (
	defaultLength = 30 * time.Second
	maxLength     = 24 * time.Hour
)

// Handler serves a lock profile of the next ?seconds=N, or of 30 seconds, as net/http/pprof serves a CPU profile.
// It answers 400 to a bad N, and 409 while another profile is running. A client that goes away ends its profile.
// Nothing is registered and no port is opened: the program mounts it where it likes.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	length, err := parseSeconds(r.FormValue("seconds"))
	if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	if server, ok := r.Context().Value(http.ServerContextKey).(*http.Server); ok && server.WriteTimeout > 0 {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(server.WriteTimeout + length)) // where it can be set
	}
	var encoded bytes.Buffer
	session, err := start(&encoded)
	if err != nil {
		refuse(w, http.StatusConflict, err)
		return
	}
	select {
	case <-time.After(length):
	case <-r.Context().Done():
	}
	err = stopAndWrite(session)
	if errors.Is(err, ErrNotRunning) {
		err = errors.New("metered: the program stopped this profile early")
	}
	if err != nil {
		refuse(w, http.StatusInternalServerError, err)
		return
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", `attachment; filename="locks.pprof"`)
	_, _ = encoded.WriteTo(w) // there is no one left to tell of a failure
}

func parseSeconds(text string) (time.Duration, error) {
	if text == "" {
		return defaultLength, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds > 0) || seconds > maxLength.Seconds() {
		return 0, fmt.Errorf("seconds is %q; expected a number above 0 and at most %g", text, maxLength.Seconds())
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

func refuse(w http.ResponseWriter, status int, err error) {
	w.Header().Set("X-Go-Pprof", "1") // go tool pprof then prints the message
	http.Error(w, err.Error(), status)
}
