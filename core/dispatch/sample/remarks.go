package sample

import (
	"cmp"
	"fmt"
	"slices"
)

// Remarks are sentences on what became of the load in some runs, where that is not what its description promises.
func Remarks(runs ...*Sample) []string {
	runs = slices.DeleteFunc(slices.Clone(runs), func(s *Sample) bool { return s.Strategy == NoScheduler || s.OwnLocks != nil })
	if len(runs) == 0 {
		return nil
	}
	return slices.DeleteFunc([]string{adaptation(runs), rejections(runs), noKills(runs)}, func(remark string) bool { return remark == "" })
}

func adaptation(runs []*Sample) string {
	first := runs[0]
	switch {
	case first.Adapted == "":
		return ""
	case slices.ContainsFunc(runs, func(s *Sample) bool { return s.Adapted != first.Adapted }):
		return fmt.Sprintf("The load was changed to suit the files, in a way that differs by size. At %d nodes, %s.", first.Nodes, first.Adapted)
	}
	return fmt.Sprintf("The load was changed to suit the files: %s.", first.Adapted)
}

func rejections(runs []*Sample) string {
	var admitted, rejected float64
	var example string
	for _, s := range runs {
		admitted += s.Metrics[Admitted]
		rejected += s.Metrics[Rejected]
		example = cmp.Or(example, s.Rejection)
	}
	if rejected == 0 {
		return ""
	}
	over := ""
	if len(runs) > 1 {
		over = fmt.Sprintf(" in %d runs", len(runs))
	}
	return fmt.Sprintf("Reservations rejected: %s of %s%s. For one, %s.", Rejected.Format(rejected), Rejected.Format(admitted+rejected), over, example)
}

// noKills needs every run, since a short window can miss a round by chance. An invalid run gives its own reason.
func noKills(runs []*Sample) string {
	if slices.ContainsFunc(runs, func(s *Sample) bool { return s.NoKill == "" }) ||
		!slices.ContainsFunc(runs, func(s *Sample) bool { return s.Verdict != Invalid }) {
		return ""
	}
	return fmt.Sprintf("Nothing was preempted: %s. So the result says nothing of how a strategy copes with kills.", runs[0].NoKill)
}
