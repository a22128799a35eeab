// Package pattern declares LIKE, SIMILAR TO and the functions of regular expressions.
package pattern

import (
	"slices"
	"strings"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scalar"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/simd"
	"github.com/embersql/ember/storage/vector"
)

// Functions returns the family.
func Functions() []*function.Function {
	return slices.Concat(likeFunctions(), similarFunctions(), regexpFunctions())
}

// matcher is a compiled pattern.
type matcher interface {
	Match(s []byte) (bool, error)
	// Required returns bytes that every match contains, if searching for them pays.
	Required() []byte
}

// predicate is an operator that matches its left operand against its right.
type predicate struct {
	compile func(pattern string) (matcher, error)
	// prepare, if set, is applied to the left operand first.
	prepare function.Kernel
	negated bool
}

func (p predicate) not() predicate {
	p.negated = true
	return p
}

// over declares the operator for a type of subject and of pattern.
func (p predicate) over(subject, pattern types.Type) *function.Function {
	return &function.Function{
		Args: scalar.Args{subject, pattern}, Result: types.Bool, NewKernel: p.newKernel,
		SafeWith: func(constants []types.Value) bool {
			m, err := p.compile(constants[0].Bytes)
			_, dangles := m.(danglingEscape)
			return err == nil && !dangles
		},
	}
}

// overStrings declares the operator for each string type. A character(n) keeps its padding.
func (p predicate) overStrings() []*function.Function {
	return []*function.Function{p.over(types.Text, types.Text), p.over(types.Bpchar, types.Text), p.over(types.Name, types.Text)}
}

func (p predicate) newKernel() function.Kernel {
	compile := remember(func(pattern, _ string) (matcher, error) { return p.compile(pattern) })
	return func(c *function.Call, args []*vector.Vector) (_ *vector.Vector, err error) {
		subjects, patterns := args[0], scalar.Read[string](c.Arena, args[1])
		if p.prepare != nil {
			if subjects, err = p.prepare(c, args[:1]); err != nil {
				return nil, err
			}
		}
		subjects = subjects.Fetched(c.Arena)
		if !args[1].Const {
			return scalar.Rows(c, func(row int) (bool, error) {
				m, err := compile(patterns(row), "")
				if err != nil {
					return false, err
				}
				found, err := m.Match(subjects.Span(row))
				return found != p.negated, err
			})
		}
		m, err := compile(patterns(0), "")
		if err != nil {
			return nil, err
		}
		matches, err := matchAll(c.Arena, m, subjects)
		if err != nil {
			return nil, err
		}
		if p.negated {
			simd.MulAdd(matches, matches, -1, 1)
		}
		return vector.FromBoundedInts(c.Arena, types.Bool, matches, 0, 1), nil
	}
}

// matchAll returns 1 for each row that matches. Where it can, it searches the
// whole heap for the required bytes, and looks only at the rows that have them.
func matchAll(a *vector.Arena, m matcher, v *vector.Vector) ([]int8, error) {
	matches, required := vector.Zeroed[int8](a, v.Len), m.Required()
	_, end, dense := scalar.Extent(v)
	scanning := len(required) > 0 && dense && (v.Contiguous() || slices.IsSorted(v.Starts))
	for row := 0; row < v.Len; row++ {
		if scanning {
			at := simd.Index(v.Heap[v.Starts[row]:end], required)
			if at < 0 {
				break
			}
			for past := v.Starts[row] + uint32(at+len(required)); row < v.Len-1 && v.Ends[row] < past; {
				row++
			}
		}
		found, err := m.Match(v.Span(row))
		if err != nil {
			return nil, err
		}
		if found {
			matches[row] = 1
		}
	}
	return matches, nil
}

// remember wraps compile so that one call site compiles each pattern once.
func remember[T any](compile func(pattern, option string) (T, error)) func(pattern, option string) (T, error) {
	const capacity = 64
	known := map[[2]string]T{}
	return func(pattern, option string) (T, error) {
		if compiled, ok := known[[2]string{pattern, option}]; ok {
			return compiled, nil
		}
		if len(known) == capacity {
			clear(known)
		}
		pattern, option = strings.Clone(pattern), strings.Clone(option)
		compiled, err := compile(pattern, option)
		if err == nil {
			known[[2]string{pattern, option}] = compiled
		}
		return compiled, err
	}
}
