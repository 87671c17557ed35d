package lint

import "github.com/hipshift/hipshift/transform/internal/syntax"

// This file has what rules ask about the function around a token.

// innermostFunction returns the brace of the function or lambda that a return at token i would leave, or -1.
func (p *Pass) innermostFunction(i int) int {
	open := p.Outer(i)
	for open >= 0 && (!p.Is(open, "{") || p.Block(open).Kind != syntax.Function) {
		open = p.Outer(open)
	}
	return open
}

// functionName returns the token that names the function whose body opens at a brace, or -1.
func (p *Pass) functionName(body int) int {
	if body < 0 {
		return -1
	}
	head := p.Block(body).Head
	for i := head.First; i <= head.Last; i = max(i, p.Partner(i)) + 1 {
		if p.Is(i+1, "(") {
			if _, declares := p.Declaration(i); declares {
				return i
			}
		}
	}
	return -1
}

// isInTemplate reports whether a function or class around token i is a template.
func (p *Pass) isInTemplate(i int) bool {
	for open := p.Outer(i); open >= 0; open = p.Outer(open) {
		if !p.Is(open, "{") {
			continue
		}
		if statement, _ := p.Statement(open - 1); p.Is(statement.First, "template") || p.Find(p.Block(open).Head, "template") >= 0 {
			return true
		}
	}
	return false
}
