package scenario

import (
	"math"
	"time"
)

// maxFactor bounds how many times higher a rate may be at its peak.
const maxFactor = 1000

// Bursts multiplies a rate by Factor for Length, at time At and Every so often before and after. The zero value is none.
type Bursts struct {
	At, Every, Length time.Duration
	Factor            float64
}

func readBursts(v value) Bursts {
	if !v.present() {
		return Bursts{}
	}
	s := v.section("every", "length", "factor", "at")
	b := Bursts{
		Every: s.need("every").duration(0, MinPeriod), Length: s.need("length").duration(0, MinPeriod),
		Factor: s.need("factor").number(1, 1, maxFactor), At: s.get("at").duration(0, 0),
	}
	if b.Length > b.Every && !s.failed() {
		s.get("length").expected("a time no longer than every")
	}
	return b
}

// weigh bounds how many seconds of the plain rate any stretch of this length is worth.
func (b Bursts) weigh(length time.Duration) float64 {
	seconds := length.Seconds()
	if b.Every > 0 {
		seconds += (b.Factor - 1) * min(seconds, (float64(length/b.Every)+1)*b.Length.Seconds())
	}
	return seconds
}

// MostAtOnce bounds the reservations in force, if each lasts this long.
func (r *Reservations) MostAtOnce(duration time.Duration) int {
	if r.Bursts.Every == 0 {
		return r.Active
	}
	most := float64(r.Active) * r.Bursts.weigh(duration) / duration.Seconds()
	return scaleCount(1, math.Ceil(most)+1) // one more, against rounding
}

// surge is how many times Active that can be.
func (r *Reservations) surge() float64 { return float64(r.MostAtOnce(r.Duration)) / float64(r.Active) }

// burstRate is the bookings a second in a burst, or zero without bursts.
func (r *Reservations) burstRate() float64 {
	return r.Bursts.Factor * float64(r.Active) / r.Duration.Seconds()
}
