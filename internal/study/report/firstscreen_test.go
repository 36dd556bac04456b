package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

func TestTheFirstScreenHasTheHolderOneTableAndItsPicture(t *testing.T) {
	for picture, study := range map[string]*folder.Study{
		"Every run's p99 worst-queue lag": outcomes()["winner"],
		"p99 worst-queue lag by nodes":    readersStudy(),
		"Size sustained":                  capacitySearch("global", "lockfree"),
	} {
		first, _, _ := strings.Cut(store(t, study).page, `<details class="rest`)
		assert.Contains(t, first, "the scheduler lock, held by", picture)
		assert.Equal(t, 1, strings.Count(first, "<table"), picture)
		assert.Equal(t, []string{picture}, matches(`<figcaption><h3>(.*?)</h3>`, first))
	}
}

func TestNoPercentileIsDrawnPastWhatTheEventsSupport(t *testing.T) {
	for events, oneIn := range map[int64][]float64{20: {2, 10, 1e5}, 100: {2, 10, 100, 1e5}, 0: {2, 10, 100, 1e5}} {
		s := store(t, changeRuns(comparison(folder.Axes{}, "global"), func(s *sample.Sample) {
			s.Events = map[sample.Unit]int64{sample.P99Lag: events}
		}))
		assert.Equal(t, oneIn, s.chart("Dispatcher lag by percentile").Lines[0], "%d events", events)
	}
}
