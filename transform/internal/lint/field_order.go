package lint

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "field-order",
		Severity: source.Warning,
		Summary:  "An initializer relies on the order of a struct's fields, and HIP's struct has another.",
		Why: `HIP sorts the fields of several structs by name, such as those of hipMemsetParams and hipKernelNodeParams.
A list of values in CUDA's order then fills other fields, and where their types fit it compiles.`,
		Bad: `#include <cuda_runtime.h>
cudaMemsetParams zeros(void *p) { return cudaMemsetParams{p, 0, 0, 4, 64, 1}; }`,
		Good: `#include <cuda_runtime.h>
cudaMemsetParams zeros(void *p) {
  cudaMemsetParams params = {};
  params.dst = p, params.elementSize = 4, params.width = 64, params.height = 1;
  return params;
}`,
	},
	Cue:   onlyGPUCode,
	Check: checkFieldOrder,
})

func checkFieldOrder(p *Pass) {
	for _, d := range rules.DifferencesOn("field_order") {
		// Code that has HIP's name for the struct may well have HIP's order.
		for i := range p.Uses(d.Names...) {
			if slices.ContainsFunc(p.initializersAfter(i), p.fillsByPosition) && !p.IsMember(i) && p.Shared(i) {
				p.Report(token.At(i), "this initializer follows the order of the fields of "+p.Text(i)+", and HIP's have another",
					"start from {}, and assign each field by its name")
			}
		}
	}
}

// initializersAfter returns the opening brace of each value in T{...}, T x{...}, T x = {...} or T x[] = {{...}, {...}}, from the T.
func (p *Pass) initializersAfter(i int) (braces []int) {
	if p.Is(i-1, "struct") && p.Is(i+1, "{") || p.Is(i-1, "->") {
		return nil // a definition, or the body of a function
	}
	next := i + 1
	if p.Kind(next) == token.Identifier || p.Is(i-1, "(") && p.Is(next, ")") && !token.IsKeyword(p.Text(i-2)) && p.Kind(i-2) != token.Identifier {
		next++
	}
	isArray := p.Is(next, "[")
	if isArray {
		next = p.Partner(next) + 1
	}
	if p.Is(next, "=") {
		next++
	}
	if !p.Is(next, "{") || next < i {
		return nil
	}
	if !isArray {
		return []int{next}
	}
	for _, element := range p.Split(p.Inside(next)) {
		if p.Is(element.First, "{") {
			braces = append(braces, element.First)
		}
	}
	return braces
}

// fillsByPosition reports whether a list has several values, without names and not all zero.
func (p *Pass) fillsByPosition(brace int) bool {
	values := p.Split(p.Inside(brace))
	return len(values) > 1 && !p.Is(brace+1, ".") && slices.ContainsFunc(values, func(value token.Range) bool {
		return value.Len() > 1 || value.Len() == 1 && !p.Is(value.First, "0", "NULL", "nullptr")
	})
}
