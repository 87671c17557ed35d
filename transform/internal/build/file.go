package build

import (
	"errors"
	"slices"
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
	Checksum     uint64
	Refusal      *Refusal
	Traits       Trait
	Declared     []Declared // in the order of the file
	Suppressions source.Suppressions
	// Converted has the conditions that the converter changes, by step.
	Converted map[int][]string

	defines    func() map[string][]int
	globals    func() map[string][]*Declared
	rocmGroups func() map[int32]bool
}

// Refusal is why a file, or the rest of one, is not read.
type Refusal struct {
	Cause error
	Place source.Place
}

// Declared is the project's own declaration of a name that a rule cares about:
// one of a toolkit, or a constant that may be a warp width or a lane mask.
type Declared struct {
	Name string
	syntax.Declaration
	At     int // the token
	Branch preproc.Branch
	// Redeclares marks what only repeats the toolkit's declaration, to save an include.
	Redeclares            bool
	TypeWords, ValueWords []string
}

// Reader adds what depends on the converter to a file's summary.
type Reader func(*syntax.File, *Summary)

// Parse loads and tokenizes a file.
func Parse(tree *project.Tree, path string) (*syntax.File, *Refusal) {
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

func summarize(tree *project.Tree, set *rules.Set, path string, read Reader) *Summary {
	s := &Summary{Outline: preproc.Outline{Branches: 1}}
	s.defines, s.globals, s.rocmGroups = sync.OnceValue(s.indexDefines), sync.OnceValue(s.indexGlobals), sync.OnceValue(s.findROCmGroups)
	f, refusal := Parse(tree, path)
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
		if toolkit := isToolkitName(set, word); toolkit || NamesLanes(word) {
			s.findDeclarations(f, set, word, toolkit)
		}
	}
	slices.SortFunc(s.Declared, func(a, b Declared) int { return a.At - b.At })
	read(f, s)
	return s
}

// isToolkitName leaves out what every HIP spells alike, such as sqrt: no rule asks who declares those.
func isToolkitName(set *rules.Set, word string) bool {
	const ancient = 50000
	if name, ok := set.Name(word); ok {
		return name.HIP != word || name.Since > ancient || name.Kind == rules.DeviceFunction && strings.HasPrefix(word, "__")
	}
	if len(set.Calls(word)) > 0 || word == "warpSize" {
		return true
	}
	if !LooksLikeHIP(word) {
		return false
	}
	_, ok := set.HIPName(word)
	return ok
}

// LooksLikeHIP is a cheap test that every name of [rules.Set.HIPName] with a history passes.
func LooksLikeHIP(word string) bool {
	word = strings.TrimLeft(word, "_")
	return len(word) > 3 && (strings.EqualFold(word[:3], "hip") || strings.HasPrefix(word, "AMDGCN") || word == "HCC__" || word == "gcnArch")
}

// NamesLanes reports whether a name speaks of warps, waves or masks.
func NamesLanes(word string) bool {
	for i := 0; i+4 <= len(word); i++ {
		if first := word[i] | 0x20; (first == 'w' || first == 'm') && word[i+1]|0x20 == 'a' {
			if part := word[i : i+4]; strings.EqualFold(part, "warp") || strings.EqualFold(part, "wave") || strings.EqualFold(part, "mask") {
				return true
			}
		}
	}
	return false
}

func (s *Summary) findDeclarations(f *syntax.File, set *rules.Set, word string, toolkit bool) {
	for i := range f.Uses(word) {
		if !toolkit && (!f.Is(i+1, "=") || f.InDirective(i) || f.Function(i) >= 0 || f.Is(f.Outer(i), "(")) {
			continue
		}
		declaration, ok := f.Declaration(i)
		if !ok && toolkit {
			declaration, ok = aliasByMacro(f, i)
		}
		if name, _ := set.Name(word); !ok || declaration.IsLocal() && f.Is(i+1, "(") && name.Kind == rules.Function {
			continue // the latter is a call after a macro that needs no semicolon
		}
		s.Declared = append(s.Declared, Declared{
			Name: strings.Clone(word), Declaration: declaration, At: i, Branch: s.BranchAt(f.File, i),
			Redeclares: redeclares(f, set, i, declaration),
			TypeWords:  keep(f, declaration.Type), ValueWords: keep(f, declaration.Value),
		})
	}
}

// aliasByMacro takes ALIAS(cudaName, hipName), outside functions, for a declaration.
func aliasByMacro(f *syntax.File, i int) (syntax.Declaration, bool) {
	none := token.Range{First: 0, Last: -1}
	ok := f.Is(i-1, "(") && f.Is(i+1, ",") && f.Is(i+3, ")") && LooksLikeHIP(f.Text(i+2)) && !LooksLikeHIP(f.Text(i)) &&
		syntax.IsMacroCase(f.Text(i-2)) && !f.InDirective(i) && f.Function(i) < 0
	return syntax.Declaration{Form: syntax.Alias, Local: none, Type: token.Range{First: i + 2, Last: i + 2}, Value: none}, ok
}

// keep copies a short run of tokens out of the file.
func keep(f *syntax.File, r token.Range) []string {
	const longest = 32
	if r.Len() > longest {
		return nil
	}
	words := f.Texts(r)
	for i := range words {
		words[i] = strings.Clone(words[i])
	}
	return words
}

func redeclares(f *syntax.File, set *rules.Set, i int, d syntax.Declaration) bool {
	name, _ := set.Name(f.Text(i))
	if name.Kind == rules.Namespace {
		return d.Form == syntax.Definition && f.Is(i-1, "namespace") && f.Is(i+1, "{") // it adds to the toolkit's
	}
	if d.IsLocal() || d.Owner != "" {
		return false
	}
	if d.Form == syntax.Prototype && !f.Is(i+1, "(") {
		return true
	}
	if body := f.Partner(i+1) + 1; d.Form == syntax.Definition && name.Kind == rules.Function && f.Is(i+1, "(") && f.Is(body, "{") {
		return f.Find(f.Inside(body), f.Text(i)) >= 0 // an overload that calls the toolkit's
	}
	// typedef struct CUstream_st *cudaStream_t; and cudaError_t cudaFree(void *);
	return (d.Form == syntax.Alias || d.Form == syntax.Prototype) && slices.ContainsFunc(f.Texts(d.Type), func(word string) bool {
		other, ok := set.Name(word)
		return ok && other.HIP != word && other.Kind == rules.Type
	})
}

func (s *Summary) indexDefines() map[string][]int {
	index := map[string][]int{}
	for n, step := range s.Steps {
		if step.Op == preproc.Define {
			index[step.Operand] = append(index[step.Operand], n)
		}
	}
	return index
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

// SetConverted records what a converter's sorted edits make of the conditions.
func (s *Summary) SetConverted(f *token.File, edits []source.Edit) {
	for n, directive := range f.Directives {
		span := f.SpanOf(directive.Range)
		for len(edits) > 0 && edits[0].Start < span.Start {
			edits = edits[1:]
		}
		inside := 0
		for inside < len(edits) && edits[inside].End <= span.End {
			inside++
		}
		if inside > 0 && s.Steps[n].Condition != nil {
			if s.Converted == nil {
				s.Converted = map[int][]string{}
			}
			s.Converted[n] = preproc.Condition(f, directive, edits[:inside])
		}
	}
}

// ConditionIn returns the condition of a step as a build reads it.
func (s *Summary) ConditionIn(step int, converted bool) []string {
	if changed, ok := s.Converted[step]; ok && converted {
		return changed
	}
	return s.Steps[step].Condition
}

// TestsCUDAMacro reports whether a condition names something that a converter may rename.
func (s *Summary) TestsCUDAMacro() bool {
	return slices.ContainsFunc(s.Steps, func(step preproc.Step) bool {
		return slices.ContainsFunc(step.Condition, func(word string) bool {
			return strings.Contains(word, "CU") || strings.Contains(word, "cu") || strings.Contains(word, "NV")
		})
	})
}

// MentionsROCm reports whether any condition of a step's group tests a ROCm macro.
func (s *Summary) MentionsROCm(step int) bool { return s.rocmGroups()[s.Steps[step].Group] }

func (s *Summary) findROCmGroups() map[int32]bool {
	groups := map[int32]bool{}
	for _, step := range s.Steps {
		if slices.ContainsFunc(step.Condition, speaksOfROCm) {
			groups[step.Group] = true
		}
	}
	return groups
}

// speaksOfROCm also takes a project's own switches, such as WITH_ROCM and MY_USE_HIP.
func speaksOfROCm(word string) bool {
	return strings.Contains(word, "ROCM") || strings.Contains(word, "HIP") && slices.Contains(strings.Split(word, "_"), "HIP") || IsROCmMacro(word)
}
