package metered_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking/metered"
)

func get(ctx context.Context, seconds string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	metered.Handler().ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "/?seconds="+seconds, nil))
	return response
}

// getUntilCancelled returns once its profile is running.
func getUntilCancelled(t *testing.T) (cancel func() *httptest.ResponseRecorder) {
	ctx, goAway := context.WithCancel(t.Context())
	response := make(chan *httptest.ResponseRecorder)
	go func() { response <- get(ctx, "3600") }()
	for !metered.IsRunning() {
		runtime.Gosched()
	}
	return func() *httptest.ResponseRecorder {
		goAway()
		return <-response
	}
}

func TestHandlerServesAProfile(t *testing.T) {
	response := get(t.Context(), "0.000001")
	require.Equal(t, http.StatusOK, response.Code)
	var types []string
	for _, kind := range parse(t, response.Body.Bytes()).SampleType {
		types = append(types, kind.Type+"/"+kind.Unit)
	}
	assert.Equal(t, []string{"acquisitions/count", "hold/nanoseconds", "contentions/count", "delay/nanoseconds", "failed-tries/count"}, types)
}

func TestHandlerRefusesBadSeconds(t *testing.T) {
	for _, seconds := range []string{"0", "-1", "5s", "NaN", "Inf", "1e30"} {
		response := get(t.Context(), seconds)
		assert.Equal(t, http.StatusBadRequest, response.Code, seconds)
		assert.Contains(t, response.Body.String(), "expected a number above 0")
	}
}

func TestAClientThatGoesAwayEndsItsProfile(t *testing.T) {
	cancel := getUntilCancelled(t)
	assert.Equal(t, http.StatusConflict, get(t.Context(), "1").Code)
	assert.True(t, metered.IsRunning())
	cancel()
	assert.False(t, metered.IsRunning())
}

func TestHandlerNeverStopsAnotherProfile(t *testing.T) {
	cancel := getUntilCancelled(t)
	require.NoError(t, metered.StopProfile())
	stop := startProfile(t)
	assert.Equal(t, http.StatusInternalServerError, cancel().Code)
	stop()
}
