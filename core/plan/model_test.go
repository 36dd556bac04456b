package plan

import (
	"flag"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rmbench/rmbench/core/resource"
)

// series is an amount for each second.
type series [96]resource.Amount

type modelBooking struct {
	Definition
	series
}

// model is the plan as plain arrays, recounted for every question.
type model struct {
	Policy
	capacity resource.Amount
	now      int
	// live is in order of acceptance.
	live, expired []modelBooking
}

func sum(bookings []modelBooking, user string) (total series) {
	for _, b := range bookings {
		if user == "" || b.User == user {
			for t, a := range b.series {
				total[t] = total[t].Add(a)
			}
		}
	}
	return total
}

func (s *series) span() (first, end int) {
	first = slices.IndexFunc(s[:], func(a resource.Amount) bool { return !a.IsZero() })
	end = len(s)
	for s[end-1].IsZero() {
		end--
	}
	return first, end
}

// placeStage places one group at a time, each as late as it fits beside taken.
func (m *model) placeStage(s Stage, user string, taken series, from, to int) (placed series, ok bool) {
	all, own := sum(m.live, ""), sum(m.live, user)
	instant := resource.Amount{Memory: int64(float64(m.capacity.Memory) * m.InstantShare), VCores: int64(float64(m.capacity.VCores) * m.InstantShare)}
	group, length := s.Size.Times(s.Group), int(s.Duration/sec)
	for left := s.Count; left > 0; {
		if to-length < from {
			return placed, false
		}
		next, fits := placed, true
		for t := to - length; t < to; t++ {
			next[t] = next[t].Add(group)
			mine := next[t].Add(taken[t])
			fits = fits && mine.Add(all[t]).Fits(m.capacity) && mine.Add(own[t]).Fits(instant)
		}
		if fits {
			placed, left = next, left-s.Group
		} else {
			to--
		}
	}
	return placed, true
}

func (m *model) place(d Definition) (total series, ok bool) {
	from, to := max(m.now, int(d.Arrival/sec)), int(d.Deadline/sec)
	for i, s := range slices.Backward(d.Stages) {
		placed, ok := m.placeStage(s, d.User, total, from, to)
		if d.Order == Any && !ok {
			continue
		}
		if !ok || d.Order == Any {
			return placed, ok
		}
		first, end := placed.span()
		if d.Order == InOrderNoGap && (slices.Contains(placed[first:end], resource.Amount{}) || i < len(d.Stages)-1 && end != to) {
			return total, false
		}
		if d.Order != All {
			to = first
		}
		total = sum([]modelBooking{{series: total}, {series: placed}}, "")
	}
	return total, d.Order != Any
}

func (m *model) admit(d Definition) bool {
	placed, ok := m.place(d)
	if !ok {
		return false
	}
	live := append(slices.Clone(m.live), modelBooking{d, placed})
	own, window := sum(slices.Concat(live, m.expired), d.User), int(m.Window/sec)
	first, end := placed.span()
	for start := first - window + 1; start < end && m.AverageShare < 1; start++ {
		var used resource.Amount
		for _, a := range own[max(start, 0) : start+window] {
			used = used.Add(a)
		}
		if used.Share(m.capacity.Times(int64(window))) > m.AverageShare {
			return false
		}
	}
	m.live = live
	return true
}

func (m *model) index(id ID) int {
	return slices.IndexFunc(m.live, func(b modelBooking) bool { return b.ID == id })
}

// advance returns the reservations that end, and how.
func (m *model) advance(now int) map[ID]ChangeKind {
	m.now = now
	ended := map[ID]ChangeKind{}
	for i, b := range slices.Backward(slices.Clone(m.live)) {
		all := sum(m.live, "")
		for t := now; t < len(all); t++ {
			if !b.series[t].IsZero() && !all[t].Fits(m.capacity) {
				ended[b.ID] = Dropped
			}
		}
		if _, end := b.span(); end <= now {
			ended[b.ID] = Expired
			m.expired = append(m.expired, b)
		}
		if _, gone := ended[b.ID]; gone {
			m.live = slices.Delete(m.live, i, i+1)
		}
	}
	return ended
}

func drawDefinition(t *rapid.T, now int, vcores int64) Definition {
	arrival := time.Duration(now + rapid.IntRange(-2, 8).Draw(t, "arrival"))
	d := define(rapid.SampledFrom([]ID{"a", "b", "c", "d", "e", "f", "g", "h"}).Draw(t, "id"),
		arrival, arrival+time.Duration(rapid.IntRange(2, 16).Draw(t, "window")), Order(rapid.IntRange(0, 3).Draw(t, "order")))
	d.User = rapid.SampledFrom([]string{"ann", "bob"}).Draw(t, "user")
	for range rapid.IntRange(1, 3).Draw(t, "stages") {
		group := rapid.Int64Range(1, 3).Draw(t, "gang")
		s := stage(group*rapid.Int64Range(1, 4).Draw(t, "gangs"), group, time.Duration(rapid.IntRange(1, 4).Draw(t, "seconds")))
		s.Size = resource.Amount{Memory: rapid.Int64Range(1, 3).Draw(t, "memory"), VCores: vcores * rapid.Int64Range(0, 3).Draw(t, "vcores")}
		d.Stages = append(d.Stages, s)
	}
	return d
}

func TestAgainstNaiveArrays(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		shares := rapid.SampledFrom([]float64{1, 0.75, 0.5, 0.25})
		m := model{Policy: Policy{sec, shares.Draw(t, "instant"), shares.Draw(t, "average"), time.Duration(rapid.IntRange(1, 12).Draw(t, "window")) * sec}}
		p, vcores := New(m.Policy), rapid.Int64Range(0, 1).Draw(t, "vcores")
		// amounts is what a follower that hears only of changes believes.
		amounts, deleted := map[ID]resource.Amount{}, []Change{}
		resize := func(t *rapid.T) {
			m.capacity = resource.Amount{Memory: rapid.Int64Range(6, 30).Draw(t, "memory"), VCores: vcores * rapid.Int64Range(6, 30).Draw(t, "vcores")}
			p.SetCapacity(m.capacity)
		}
		submit := func(t *rapid.T) {
			d, book, before := drawDefinition(t, m.now, vcores), p.Admit, m.live
			if i := m.index(d.ID); i >= 0 {
				if first, _ := m.live[i].span(); first < m.now {
					return // progress_test.go updates those that have begun
				}
				d.User, book, m.live = m.live[i].User, p.Update, slices.Delete(slices.Clone(m.live), i, i+1)
			}
			err := book(time.Duration(m.now)*sec, d)
			require.Equal(t, m.admit(d), err == nil, "%v", err)
			if err != nil {
				m.live = before
			}
		}
		resize(t)
		t.Repeat(map[string]func(*rapid.T){
			"resize": resize, "submit": submit, "submit more": submit, "submit again": submit,
			"delete": func(t *rapid.T) {
				id := drawDefinition(t, 0, 0).ID
				i := m.index(id)
				require.Equal(t, i >= 0, p.Delete(id))
				if i >= 0 {
					deleted = append(deleted, Change{ID: id, Kind: Deleted, Fixed: m.live[i].hasGroups()})
					m.live = slices.Delete(m.live, i, i+1)
					delete(amounts, id)
				}
			},
			"advance": func(t *rapid.T) {
				wantEnded := m.advance(min(m.now+rapid.IntRange(0, 4).Draw(t, "seconds"), 50))
				changes, ended := p.Advance(time.Duration(m.now)*sec, []Change{}), map[ID]ChangeKind{}
				require.Equal(t, deleted, changes[:len(deleted)])
				for _, c := range changes[len(deleted):] {
					amounts[c.ID] = c.Amount
					if c.Kind != Resized {
						ended[c.ID] = c.Kind
					}
				}
				deleted = deleted[:0]
				require.Equal(t, wantEnded, ended)
				rest := maps.Clone(amounts)
				for _, b := range m.live {
					require.Equal(t, b.series[m.now], amounts[b.ID], b.ID)
					delete(rest, b.ID)
				}
				for id, amount := range rest {
					require.Zero(t, amount, id)
				}
			},
			"": func(t *rapid.T) {
				require.NoError(t, p.Audit())
				for at, want := range sum(m.live, "") {
					if at >= m.now {
						require.True(t, want == p.load.peak(int64(at), int64(at)+1), "second %d", at)
					}
				}
			},
		})
	})
}
