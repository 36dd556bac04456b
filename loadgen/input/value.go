package input

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// value is a flag that is checked as it is parsed, so that a zero left in its target means "not given".
type value[T comparable] struct {
	target *T
	kind   string
	parse  func(string) (T, error)
}

// Parsed is a flag that parse reads. Its help calls the argument kind.
func Parsed[T comparable](target *T, kind string, parse func(string) (T, error)) pflag.Value {
	return value[T]{target, kind, func(text string) (T, error) { return parse(strings.TrimSpace(text)) }}
}

func (v value[T]) Type() string { return v.kind }

func (v value[T]) String() string {
	var zero T
	if *v.target == zero {
		return ""
	}
	return fmt.Sprint(*v.target)
}

func (v value[T]) Set(text string) (err error) {
	*v.target, err = v.parse(text)
	return err
}

// ParseCount reads a whole number above zero.
func ParseCount(text string) (int, error) {
	count, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || count <= 0 {
		return 0, errors.New("expected a whole number above zero")
	}
	return count, nil
}

// Count is a flag for a whole number above zero.
func Count(target *int) pflag.Value { return Parsed(target, "N", ParseCount) }

// Duration is a flag for a time above zero.
func Duration(target *time.Duration) pflag.Value {
	return Parsed(target, "D", func(text string) (time.Duration, error) {
		duration, err := time.ParseDuration(text)
		if err != nil || duration <= 0 {
			return 0, errors.New("expected a time above zero with its unit, such as 2s or 500ms")
		}
		return duration, nil
	})
}

// Choice is a flag for one of some words, in any letter case.
func Choice[T ~string](target *T, choices ...T) pflag.Value {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return Parsed(target, strings.Join(names, "|"), func(text string) (T, error) {
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) {
				return choice, nil
			}
		}
		return "", errors.New("expected one of " + strings.Join(names, ", "))
	})
}

// verbatim keeps spaces, which a file's name may have.
func verbatim(target *string, kind string) pflag.Value {
	return value[string]{target, kind, func(text string) (string, error) { return text, nil }}
}

func factor(target *float64) pflag.Value {
	return Parsed(target, "X", func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !(x > 0) || math.IsInf(x, 0) {
			return 0, errors.New("expected a number above zero")
		}
		return x, nil
	})
}

// Seed is a flag that leaves its target nil unless it is given, because zero is a seed like any other.
func Seed(target **uint64) pflag.Value {
	return optional(target, "N", func(text string) (uint64, error) {
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return 0, errors.New("expected a whole number, zero or more")
		}
		return n, nil
	})
}

// optional is a flag whose zero value can be given.
func optional[T any](target **T, kind string, parse func(string) (T, error)) pflag.Value {
	return pointer[T]{target: target, Value: Parsed(target, kind, func(text string) (*T, error) {
		parsed, err := parse(text)
		if err != nil {
			return nil, err
		}
		return &parsed, nil
	})}
}

// pointer shows what it points to, where a plain value would show an address.
type pointer[T any] struct {
	pflag.Value
	target **T
}

func (p pointer[T]) String() string {
	if *p.target == nil {
		return ""
	}
	return fmt.Sprint(**p.target)
}

// costList is the changes of one kind. It may be repeated, or have commas between its items.
type costList struct {
	target *[]CostChange
	kind   CostKind
	form   string
}

func (l costList) Type() string { return l.form }

func (l costList) String() string {
	var items []string
	for _, change := range *l.target {
		if change.Kind == l.kind {
			items = append(items, change.String())
		}
	}
	return strings.Join(items, ",")
}

func (l costList) Set(text string) error {
	items, err := splitItems(text)
	if err != nil {
		return err
	}
	for _, item := range items {
		change, err := l.kind.parse(item)
		if err != nil {
			return err
		}
		*l.target = inOrder(*l.target, []CostChange{change})
	}
	return nil
}

// splitItems splits at commas. A comma inside braces belongs to its item.
func splitItems(text string) (items []string, err error) {
	if text == "" {
		return nil, nil
	}
	start, depth := 0, 0
	for i, r := range text {
		switch {
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && depth == 0:
			items = append(items, text[start:i])
			start = i + 1
		}
	}
	if depth != 0 { // or it would swallow the next item when the list is joined again
		return nil, errors.New("its braces do not pair up; put quotes round a value that has braces")
	}
	return append(items, text[start:]), nil
}
