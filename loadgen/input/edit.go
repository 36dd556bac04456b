package input

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// With returns the options with some edits. An edit is options with only the changed fields set.
// Its changes of costs add to those before it, and any other field replaces its like.
func (o Options) With(edits ...Options) Options {
	target := reflect.ValueOf(&o).Elem()
	for _, edit := range edits {
		costs := inOrder(o.Costs, edit.Costs)
		for field, value := range reflect.ValueOf(edit).Fields() {
			if !value.IsZero() {
				target.FieldByIndex(field.Index).Set(value)
			}
		}
		o.Costs = costs
	}
	return o
}

// Edits are steps of one setting each. They are stored as pairs of a flag and its value.
type Edits []Options

// Then adds steps, and drops each earlier one that they replace.
func (e Edits) Then(more ...Options) Edits {
	e = slices.Clone(e)
	for _, edit := range more {
		isReplaced := func(earlier Options) bool { return earlier.Costs == nil && reflect.DeepEqual(earlier.With(edit), edit) }
		e = append(slices.DeleteFunc(e, isReplaced), edit)
	}
	return e
}

// Last is the latest step, or no edit at all.
func (e Edits) Last() Options {
	if len(e) == 0 {
		return Options{}
	}
	return e[len(e)-1]
}

// Flags prints the steps in their order.
func (e Edits) Flags() (flags []string) {
	for _, edit := range e {
		flags = append(flags, edit.Flags()...)
	}
	return flags
}

// MarshalJSON writes the flags.
func (e Edits) MarshalJSON() ([]byte, error) { return json.Marshal(e.Flags()) }

// UnmarshalJSON reads them.
func (e *Edits) UnmarshalJSON(data []byte) error {
	var flags []string
	if err := json.Unmarshal(data, &flags); err != nil {
		return err
	}
	*e = nil
	for pair := range slices.Chunk(flags, 2) {
		edit, err := Parse(pair)
		if err != nil {
			return fmt.Errorf("the flags of a change: %w", err)
		}
		*e = append(*e, edit)
	}
	return nil
}
