package lint

import (
	"iter"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// This file has what the rules about functions with another result share.

// unconvertedCalls yields the calls of some of the toolkit's functions that were written for CUDA, and reach HIP's own.
func (p *Pass) unconvertedCalls(cudaNames ...string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range p.UsesInEitherSpelling(cudaNames...) {
			if after, _ := p.Changes.After(i); p.Is(i+1, "(") && !isHelper(after) && p.hasCUDAsMeaning(i) && !yield(i) {
				return
			}
		}
	}
}

// hasCUDAsMeaning reports whether the name at i is the toolkit's, in code that NVIDIA builds read too.
func (p *Pass) hasCUDAsMeaning(i int) bool {
	return p.Shared(i) && p.MeansToolkit(i)
}

func isHelper(name string) bool { return strings.HasPrefix(name, compat.Namespace+"::") }

// aroundCall returns the nodes that enclose the call whose name is at i, starting with the call.
func (p *Pass) aroundCall(i int) []syntax.Node {
	nodes := p.Enclosing(i)
	for len(nodes) > 0 && nodes[0].Kind != "call_expression" {
		nodes = nodes[1:]
	}
	return nodes
}

// operatorBeside returns the operator of the binary expression or assignment that a node is an operand of, and the other operand.
func (p *Pass) operatorBeside(operand, parent syntax.Node) (operator string, other token.Range) {
	switch {
	case parent.Kind != "binary_expression" && parent.Kind != "assignment_expression":
		return "", token.Nowhere
	case operand.Field == "left":
		return p.Text(operand.Tokens.Last + 1), token.Range{First: operand.Tokens.Last + 2, Last: parent.Tokens.Last}
	}
	return p.Text(operand.Tokens.First - 1), token.Range{First: parent.Tokens.First, Last: operand.Tokens.First - 2}
}

// declaredType returns the words of the type of the local or parameter that an operand is, or is an element of.
func (p *Pass) declaredType(operand token.Range) []string {
	if operand.Len() != 1 && (!p.Is(operand.First+1, "[") || p.Partner(operand.First+1) != operand.Last) {
		return nil
	}
	if d, ok := p.DeclarationOf(operand.First); ok {
		return p.Texts(d.Type)
	}
	return nil
}
