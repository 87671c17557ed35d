package units

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// Tally counts lines by the platform that their spelling belongs to. A line counts once, in the first field that fits it.
type Tally struct {
	HIP, CUDA int
	// Both is what the two spell alike, such as __global__ and a launch.
	Both int
	// Foreign is for other GPU platforms, such as SYCL. Those are no GPU lines to hipshift.
	Foreign int
}

// GPU returns the lines that have a CUDA or HIP name, qualifier or launch.
func (t Tally) GPU() int { return t.HIP + t.CUDA + t.Both }

// Plus returns the sum of two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.HIP + other.HIP, t.CUDA + other.CUDA, t.Both + other.Both, t.Foreign + other.Foreign}
}

// AtMost returns the tally with no field above a limit.
func (t Tally) AtMost(limit int) Tally {
	return Tally{min(t.HIP, limit), min(t.CUDA, limit), min(t.Both, limit), min(t.Foreign, limit)}
}

// Lines is the GPU code of one branch, without the branches inside it.
type Lines struct {
	Tally
	First int // the offset of its first GPU line's name
}

// LinesIn returns those of a branch. They are counted only where [Loader.CountsLines] is set.
func (s *Summary) LinesIn(branch preproc.Branch) Lines { return s.lines[branch] }

// AllLines returns those of all branches.
func (s *Summary) AllLines() (all Tally) {
	for _, lines := range s.lines {
		all = all.Plus(lines.Tally)
	}
	return all
}

// spelling is a field of a tally, in the same order.
type spelling uint8

const (
	ofHIP spelling = iota
	ofCUDA
	ofBoth
	ofForeign
	ofNone
)

var oneLine = [...]Tally{ofHIP: {HIP: 1}, ofCUDA: {CUDA: 1}, ofBoth: {Both: 1}, ofForeign: {Foreign: 1}}

func (s *Summary) countLines(f *syntax.File, set *rules.Set) {
	type mark struct {
		token int
		spelling
	}
	var marks []mark
	for word := range f.Words() {
		if of := spellingOfWord(set, word); of != ofNone {
			for i := range f.Uses(word) {
				marks = append(marks, mark{i, of})
			}
		}
	}
	for n, step := range s.Steps {
		if step.Op == preproc.Include {
			if of := spellingOfHeader(set, project.ParseInclude(step.Operand).Name); of != ofNone {
				marks = append(marks, mark{f.Directives[n].First + 2, of})
			}
		}
	}
	marks = slices.DeleteFunc(marks, func(m mark) bool {
		inCondition := f.InDirective(m.token) && s.Steps[f.DirectivesBefore(m.token)].Op < preproc.Include
		return inCondition || s.Suppressions.IsOff(f.Span(m.token).Start)
	})
	if len(marks) == 0 {
		return
	}
	slices.SortFunc(marks, func(a, b mark) int { return a.token - b.token })
	s.lines = map[preproc.Branch]Lines{}
	for len(marks) > 0 {
		first, of := marks[0].token, ofNone
		for end := f.Source.LineAt(f.Span(first).Start).End; len(marks) > 0 && f.Span(marks[0].token).Start <= end; marks = marks[1:] {
			of = min(of, marks[0].spelling)
		}
		branch := s.BranchAt(f.File, first)
		lines := s.lines[branch]
		if lines.GPU() == 0 {
			lines.First = f.Span(first).Start
		}
		lines.Tally = lines.Plus(oneLine[of])
		s.lines[branch] = lines
	}
}

func spellingOfWord(set *rules.Set, word string) spelling {
	words := rules.Words()
	if slices.Contains(words.Language.BuiltIns, word) {
		return ofBoth
	}
	if slices.Contains(words.Platforms.ForeignNames, word) {
		return ofForeign
	}
	if set.Knows(word) {
		switch name, known := set.Name(word); {
		case !known, name.Kind == rules.Namespace:
		case name.Kind == rules.DeviceFunction || name.HIP == word: // the C library has many of these too
			if strings.HasPrefix(word, "__") {
				return ofBoth
			}
		default:
			return ofCUDA
		}
	}
	if isROCmName(set, word) {
		return ofHIP
	}
	return ofNone
}

func isROCmName(set *rules.Set, word string) bool {
	if strings.HasPrefix(word, "roc") {
		library, _, _ := strings.Cut(word, "_")
		return slices.Contains(rules.Words().Platforms.ROCmLibraries, library)
	}
	if !LooksLikeHIP(word) {
		return false
	}
	_, known := set.HIPName(word)
	return known || word == "hipLaunchKernelGGL"
}

func spellingOfHeader(set *rules.Set, name string) spelling {
	platforms := &rules.Words().Platforms
	folder, _, nested := strings.Cut(name, "/")
	if header, known := set.Header(name); known && (header.Portable || header.HIP == name) {
		return ofBoth
	} else if known {
		return ofCUDA
	}
	switch {
	case nested && slices.Contains(platforms.ForeignFolders, folder):
		return ofForeign
	case slices.Contains(platforms.ROCmLibraries, strings.TrimSuffix(folder, ".h")):
		return ofHIP
	}
	return ofNone
}
