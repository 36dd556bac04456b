package metered

import (
	"regexp"
	"slices"
)

// helpers is the functions that take locks for their callers, such as TimedLock or With(func).
type helpers map[string]bool

// trim drops the wrappers and helpers at the inner end of a stack. It never returns an empty one.
func (h helpers) trim(stack []Frame) []Frame {
	stack = withoutWrappers(stack)
	if len(stack) == 0 {
		return []Frame{{Function: Unknown}}
	}
	caller := h.caller(placeOf(stack).chain)
	return stack[slices.IndexFunc(stack, func(f Frame) bool { return f.Function == caller }):]
}

// caller is the first function of a chain that is not a helper, or else its last.
func (h helpers) caller(chain Chain) string { return h.above(chain)[0] }

func (h helpers) above(chain Chain) Chain {
	for h[chain[0]] && chain[1] != "" {
		chain = Chain{chain[1], chain[2]}
	}
	return chain
}

// helperName is for a helper that is not its lock's only user.
var helperName = regexp.MustCompile(`(Lock|\.(lock|[wW]ith|[aA]cquire|[gG]uard))[^./]*(\[\.\.\.\])?$|\.[dD]o$`)

// findHelpers looks for functions that wait for themselves on behalf of different callers.
// Any busy method does that, so a helper must also be its lock's only user, or have a helper's name.
func (r *Recording) findHelpers() helpers {
	chains := make([]Chain, len(r.Stacks))
	for i, stack := range r.Stacks {
		chains[i] = placeOf(stack).chain
	}
	found := helpers{}
	for range len(Chain{}) - 1 { // a helper may be called by another
		v := evidence{selfWaits: map[string]float64{}, forCallers: map[string]float64{}, hasCompany: map[string]bool{}}
		for _, c := range r.Classes {
			v.add(c, func(e Entry) (user, holder Chain) { return found.above(chains[e.Stack]), found.above(e.Holder) })
		}
		for function, waited := range v.forCallers {
			if waited > v.selfWaits[function]/4 && (!v.hasCompany[function] || helperName.MatchString(function)) {
				found[function] = true
			}
		}
	}
	return found
}

// evidence is by function.
type evidence struct {
	selfWaits  map[string]float64
	forCallers map[string]float64 // the part of that in which the waiter and the holder had different callers
	hasCompany map[string]bool    // another function takes the same lock in the same mode
}

func (v evidence) add(c Class, chains func(Entry) (user, holder Chain)) {
	firstUser := map[string]string{} // by mode
	for _, e := range c.Entries {
		user, holder := chains(e)
		function := user[0]
		if function == holder[0] {
			v.selfWaits[function] += e.Delay + e.FailedTries
			if user[1] != holder[1] || user[2] != holder[2] && helperName.MatchString(user[1]) {
				v.forCallers[function] += e.Delay + e.FailedTries
			}
		}
		switch first := firstUser[e.Mode]; {
		case function == Unknown:
		case first == "":
			firstUser[e.Mode] = function
		case first != function:
			v.hasCompany[first], v.hasCompany[function] = true, true
		}
	}
}
