package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/profiles"
)

// heldCost is the holds of the functions that stand for one operation.
type heldCost struct {
	functions []string
	holds     int64
	held      time.Duration
	under     string // empty for the operation's default
}

// lockCosts writes a cost model in which each operation costs the mean hold of its functions.
func lockCosts(locks *profiles.Locks, mappings []string) (string, error) {
	costs := map[locking.Op]*heldCost{}
	for _, mapping := range mappings {
		if err := addHeldCost(costs, locks, mapping); err != nil {
			return "", fmt.Errorf("--as %q: %w", mapping, err)
		}
	}
	source, found := cost.Measured, "measured"
	if locks.Forecast {
		source, found = cost.Declared, "forecast"
	}
	var model strings.Builder
	model.WriteString("version: 1\n")
	fmt.Fprintf(&model, "source: %s\n", source)
	fmt.Fprintf(&model, "description: Mean holds in a lock profile of %s, %s at one size; they may not carry to others\n", sample.Seconds(locks.Seconds), found)
	model.WriteString("# A hold includes what its function calls, and leaves out the work that it does outside the lock.\n")
	model.WriteString("costs:\n")
	for _, op := range slices.Sorted(maps.Keys(costs)) {
		c := costs[op]
		entry := fmt.Sprintf("cpu: %s", strings.Replace((c.held/time.Duration(c.holds)).String(), "µ", "u", 1))
		if c.under != "" {
			entry += ", under: " + c.under
		}
		fmt.Fprintf(&model, "  # %s holds by %+q\n", humanize.Comma(c.holds), strings.Join(c.functions, ", "))
		fmt.Fprintf(&model, "  %s: {%s}\n", op, entry)
	}
	return model.String(), nil
}

func addHeldCost(costs map[locking.Op]*heldCost, locks *profiles.Locks, mapping string) error {
	end, operation, _ := strings.Cut(mapping, "=")
	end = strings.TrimSpace(end)
	if end == "" || operation == "" {
		return errors.New("expected FUNCTION=OPERATION or FUNCTION=OPERATION@LOCK, such as tryAllocate=grant")
	}
	op, under, err := parsePlace(operation)
	if err != nil {
		return err
	}
	function, err := findFunction(locks, end)
	if err != nil {
		return err
	}
	holds, held := locks.Holds(function)
	switch {
	case holds <= 0 || held < 0:
		return fmt.Errorf("%s took no lock while the profile ran", function)
	case held/time.Duration(holds) > cost.Max:
		return fmt.Errorf("the holds of %s pass the limit of %v for a cost", function, cost.Max)
	}
	if costs[op] == nil {
		costs[op] = &heldCost{under: under}
	}
	c := costs[op]
	if c.under != under {
		return fmt.Errorf("another --as puts %s under a different lock", op)
	}
	if !slices.Contains(c.functions, function) {
		c.functions = append(c.functions, function)
		c.holds += holds
		c.held += held
	}
	return nil
}

// parsePlace reads OPERATION or OPERATION@LOCK.
func parsePlace(place string) (op locking.Op, under string, err error) {
	operation, under, named := strings.Cut(place, "@")
	under = strings.ToLower(strings.TrimSpace(under))
	op, err = locking.OpNamed(operation)
	if err != nil || !named {
		return op, "", err
	}
	if known := text.Names(cost.Places(op)); !slices.Contains(known, under) {
		err = fmt.Errorf("%s is not paid under %q; its locks are %s", op, under, text.List(known))
	}
	return op, under, err
}

func findFunction(locks *profiles.Locks, end string) (string, error) {
	switch found := locks.Find(end); len(found) {
	case 1:
		return found[0], nil
	case 0:
		var longest []string
		for _, site := range firstRows(locks.Sites) {
			longest = append(longest, shortName(site.Function, nameWidth))
		}
		return "", fmt.Errorf("no function in the profile ends in %q; --format json lists them all, and those that hold longest are %q", end, longest)
	default:
		return "", fmt.Errorf("several functions end in %q; give more of the name: %q", end, firstRows(found))
	}
}
