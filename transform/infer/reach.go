package infer

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// reach says whether a ROCm build takes a branch of a build file. "And" is min, "or" is max.
type reach int8

const (
	never reach = iota - 1
	maybe
	always
)

// buildFile tells which parts of a CMake or Python file a ROCm build reaches.
//
// Package buildfile judges the same conditions, but must err the other way. A branch that it
// wrongly skips costs a finding; one that is wrongly skipped here takes sources out of every check.
// So USE_CUDA is false there and unknown here, since many projects set it for ROCm too.
type buildFile struct {
	*outline.File
	*outline.Outline
	name      string                      // relative to the project
	exclusive map[*outline.Condition]bool // the tests of a chain that has a later branch for ROCm
	tests     map[*outline.Condition]reach
	scopes    map[*outline.Scope]reach
}

func (s *survey) readBuildFile(file string) *buildFile {
	f := &buildFile{
		File: outline.NewFile(s.load(file)), name: s.tree.Rel(file),
		exclusive: map[*outline.Condition]bool{}, tests: map[*outline.Condition]reach{}, scopes: map[*outline.Scope]reach{},
	}
	f.Outline = f.Read()
	// if(USE_CUDA) ... elseif(USE_HIP) shows that the two exclude each other.
	for _, chain := range f.Chains {
		if len(chain.Branches) > 1 && slices.ContainsFunc(chain.Branches[1:], func(b *outline.Branch) bool { return f.holds(b.Test) == always }) {
			for _, branch := range chain.Branches {
				f.markExclusive(branch.Test)
			}
		}
	}
	clear(f.tests) // they were judged without the marks
	return f
}

func (f *buildFile) markExclusive(c *outline.Condition) {
	if c.Operator == outline.Not {
		return // if(NOT USE_CUDA) ... elseif(USE_HIP) shows the opposite
	}
	f.exclusive[c] = true
	for _, part := range c.Parts {
		f.markExclusive(part)
	}
}

func (f *buildFile) place(offset int) place { return place{f.name, f.Line(offset)} }

// written returns a part of the file with its own bytes, as a path needs them.
func (f *buildFile) written(s source.Span) string { return f.Original.Slice(f.OriginalSpan(s)) }

func (f *buildFile) enters(scope *outline.Scope) reach {
	if scope == nil {
		return always
	}
	r, ok := f.scopes[scope]
	if ok {
		return r
	}
	switch r = f.enters(scope.Parent); {
	case scope.AfterExit && f.holds(scope.Test) == maybe: // a build that works gets past such a stop
	case scope.Test != nil:
		r = min(r, f.holds(scope.Test))
	case scope.Unit == scope && scope.Parent != nil && f.Language == outline.CMake: // calls are not followed
		r = min(r, maybe)
	}
	f.scopes[scope] = r
	return r
}

func (f *buildFile) holds(c *outline.Condition) reach {
	r, ok := f.tests[c]
	if ok {
		return r
	}
	switch {
	case c.Operator == outline.Not:
		r = -f.holds(c.Parts[0])
	case c.Operator == outline.And:
		r = always
		for _, part := range c.Parts {
			r = min(r, f.holds(part))
		}
	case c.Operator == outline.Or:
		r = never
		for _, part := range c.Parts {
			r = max(r, f.holds(part))
		}
	case c.Loose:
		r = maybe
	case c.Operator == outline.Equal:
		r = selects(c.Right.Text)
	case c.Operator == outline.IsSet && namesROCm(c.Left.Text):
		r = always
	case c.Operator == outline.IsSet && namesCUDA(c.Left.Text) && f.exclusive[c]:
		r = never
	default:
		r = maybe
	}
	f.tests[c] = r
	return r
}

// selects tells whether the variable that names the platform has a value, or matches a pattern.
func selects(pattern string) reach {
	r := never
	for value := range strings.SplitSeq(pattern, "|") {
		if namesROCm(value) {
			return always
		} else if !namesCUDA(value) {
			r = maybe
		}
	}
	return r
}
