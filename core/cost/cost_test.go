package cost

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking"
)

const us = time.Microsecond

func TestACurveBetweenAndBeyondItsPoints(t *testing.T) {
	for name, test := range map[string]struct {
		curve Curve
		want  map[int]time.Duration
	}{
		"none":         {nil, map[int]time.Duration{0: 0, 7: 0}},
		"one point":    {Curve{{4, 8 * us}}, map[int]time.Duration{0: 0, 1: 2 * us, 4: 8 * us, 1000: 2000 * us}},
		"square":       {Curve{{10, 100 * us}, {100, 10_000 * us}}, map[int]time.Duration{5: 50 * us, 30: 900 * us, 100: 10_000 * us, 400: 160_000 * us}},
		"line, square": {Curve{{1, us}, {10, 10 * us}, {20, 40 * us}}, map[int]time.Duration{7: 7 * us, 10: 10 * us, 15: 22_500, 40: 160 * us}},
		"a late jump":  {Curve{{100, us}, {101, 50 * us}}, map[int]time.Duration{101: 50 * us, 202: 200 * us}},
		"a late dip":   {Curve{{10, 9 * us}, {20, 8 * us}}, map[int]time.Duration{2000: 8 * us}},
		"from nothing": {Curve{{100, 0}, {200, 10 * us}}, map[int]time.Duration{50: 0, 150: 5 * us, 400: 30 * us}},
		"to nothing":   {Curve{{1, us}, {2, 0}}, map[int]time.Duration{9: 0}},
		"too long":     {Curve{{1, time.Second}, {2, 4 * time.Second}}, map[int]time.Duration{1 << 30: Max}},
	} {
		for count, want := range test.want {
			assert.Equal(t, want, test.curve.At(count), "%s at %d", name, count)
		}
	}
}

func TestScalingAndFlatteningLeaveTheOriginalAlone(t *testing.T) {
	original := Cost{CPU: 2 * us, Block: 4 * us, Each: 6 * us, Under: locking.Plan}
	original.By[locking.Reservations] = Curve{{10, 100 * us}, {100, 10_000 * us}}

	half, ok := original.Scaled(0.5)
	assert.True(t, ok)
	assert.Equal(t, []time.Duration{us, 2 * us, 3 * us, 450 * us},
		[]time.Duration{half.CPU, half.Block, half.Each, half.By[locking.Reservations].At(30)})

	flat := original.Flat()
	assert.Equal(t, []time.Duration{2 * us, 4 * us, 0, 10 * us, 10 * us},
		[]time.Duration{flat.CPU, flat.Block, flat.Each, flat.By[locking.Reservations].At(1), flat.By[locking.Reservations].At(5000)})

	free, _ := original.Scaled(0)
	assert.True(t, free.IsZero())
	assert.Equal(t, 900*us, original.By[locking.Reservations].At(30))
}
