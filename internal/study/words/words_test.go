package words

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAFallToNothingIsAHundredPercent(t *testing.T) {
	assert.Equal(t, []string{"-99.9%", "-100.0%", "+50.0%"}, []string{Ratio(1e-6), Ratio(0), Ratio(1.5)})
}
