package main

import (
	"testing"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/bench/benchtest"
)

func TestMain(m *testing.M) { benchtest.Main(m) }

func BenchmarkOperation(b *testing.B) { benchtest.Operations(b) }

func BenchmarkScenario(b *testing.B) { benchtest.Scenarios(b) }

func TestStrategy(t *testing.T) {
	const events = 10_000 // raise it for a longer search
	verified, err := bench.Verify(t.Context(), bench.Options{Strategy: "mutex-per-object"}, events)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", verified)
}
