package bench_test

import (
	"testing"

	"github.com/rmbench/rmbench/bench/benchtest"
)

func TestMain(m *testing.M) { benchtest.Main(m) }

func BenchmarkScenario(b *testing.B) { benchtest.Scenarios(b) }

func BenchmarkOperation(b *testing.B) { benchtest.Operations(b) }
