package toy

import "testing"

// BenchmarkMix has every goroutine read a report after each ten tasks that it places.
func BenchmarkMix(b *testing.B) {
	s := New(5000)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			for range 10 {
				s.Place()
			}
			s.Report()
		}
	})
}
