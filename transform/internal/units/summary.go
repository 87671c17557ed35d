package units

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// Trait is a fact about a file's own text that other files care about.
type Trait uint16

// The traits.
const (
	HasKernels Trait = 1 << iota // it defines or launches a kernel
	IsTwin                       // PyTorch's hipify wrote it
	// The traits from here on are the [Reader]'s to set.
	ReaderTrait
)

// Summary is what is kept of a file once its text is dropped.
type Summary struct {
	preproc.Outline
	Checksum uint64
	Refusal  *Refusal
	Traits   Trait
	// Notable is its words that the rules know, or that speak of HIP or of lanes, in the order of first use.
	Notable      []string
	Declared     []Declared // in the order of the file
	Suppressions source.Suppressions
	// Converted has the conditions that the converter changes, by step.
	Converted map[int][]string

	defines    func() []int32 // steps, sorted by the macro's name
	globals    func() map[string][]*Declared
	rocmGroups func() map[int32]bool
}

// Refusal is why a file, or the rest of one, is not read.
type Refusal struct {
	Cause error
	Place source.Place
}

// Reader adds what depends on the converter to a file's summary.
type Reader func(*syntax.File, *Summary)

func parse(tree *project.Tree, path string) (*syntax.File, *Refusal) {
	file, err := tree.Load(path)
	if err != nil {
		return nil, &Refusal{err, file.Place(source.Span{})}
	}
	tokens, err := token.Scan(file)
	if nesting := new(token.NestingError); errors.As(err, &nesting) {
		return nil, &Refusal{err, file.Place(source.Span{Start: nesting.Offset, End: nesting.Offset + 1})}
	}
	return syntax.New(tokens), nil
}

// Reread tokenizes a file again. Keeping the tokens would be no faster, since fresh memory costs as much as scanning.
func (f *File) Reread(tree *project.Tree) (*syntax.File, *Refusal) {
	parsed, refusal := parse(tree, f.Path)
	if refusal == nil && parsed.Source.Checksum() != f.Checksum {
		return nil, &Refusal{source.ErrChanged, parsed.Source.Place(source.Span{})}
	}
	return parsed, refusal
}

func (l Loader) summarize(path string) *Summary {
	set := l.Resolver.Rules
	s := &Summary{Outline: preproc.Outline{Branches: 1}}
	s.defines, s.globals, s.rocmGroups = sync.OnceValue(s.indexDefines), sync.OnceValue(s.indexGlobals), sync.OnceValue(s.findROCmGroups)
	f, refusal := parse(l.Tree, path)
	if s.Refusal = refusal; refusal != nil {
		return s
	}
	defer f.Release()
	s.Outline, s.Checksum = preproc.Read(f.File), f.Source.Checksum()
	s.Suppressions = source.ReadSuppressions(f.Source, f.Comments)
	if f.Has("__global__") || f.HasLaunch() {
		s.Traits |= HasKernels
	}
	if strings.HasPrefix(f.Source.Text, rules.TwinMarker) {
		s.Traits |= IsTwin
	}
	for word := range f.Words() {
		lanes := NamesLanes(word)
		if !lanes && !LooksLikeHIP(word) && !set.Knows(word) {
			continue
		}
		s.Notable = append(s.Notable, strings.Clone(word))
		if toolkit := isToolkitName(set, word); toolkit || lanes {
			s.findDeclarations(f, set, s.Notable[len(s.Notable)-1], toolkit)
		}
	}
	s.findPastedAliases(f, set)
	slices.SortFunc(s.Declared, func(a, b Declared) int { return a.At - b.At })
	l.Read(f, s)
	return s
}

func (s *Summary) indexDefines() (steps []int32) {
	for n := range s.Steps {
		if s.Steps[n].Op == preproc.Define {
			steps = append(steps, int32(n))
		}
	}
	slices.SortFunc(steps, func(a, b int32) int { return cmp.Or(strings.Compare(s.Steps[a].Operand, s.Steps[b].Operand), int(a-b)) })
	return steps
}

// definesOf returns the steps that define a macro, in order.
func (s *Summary) definesOf(macro string) []int32 {
	steps := s.defines()
	steps = steps[sort.Search(len(steps), func(n int) bool { return s.Steps[steps[n]].Operand >= macro }):]
	return steps[:sort.Search(len(steps), func(n int) bool { return s.Steps[steps[n]].Operand > macro })]
}

func (s *Summary) indexGlobals() map[string][]*Declared {
	index := map[string][]*Declared{}
	for n := range s.Declared {
		if d := &s.Declared[n]; !d.IsLocal() && !d.IsMacro() {
			index[d.Name] = append(index[d.Name], d)
		}
	}
	return index
}
