package hipify

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// rocChoice is the options -roc and -miopen. They work on the converted text, so that a name
// which conversion spares (the project's own, or one in an NVIDIA branch) is spared here too.
type rocChoice struct {
	set     *rules.Set
	options PerlOptions
}

func (c rocChoice) wants(library rules.Library) bool {
	return c.options.Roc || c.options.MIOpen && library == "dnn"
}

func (c rocChoice) covers(name rules.Name) bool { return name.Roc != "" && c.wants(name.Library) }

// header returns the header that declares the roc forms of a CUDA header's names, or "".
func (c rocChoice) header(included string, rule rules.Header) string {
	switch {
	case !c.wants(rule.Library):
	case included == "cudnn.h":
		return "miopen/miopen.h"
	case rule.HIP == "":
	case rule.Library == "rand" && path.Base(rule.HIP) != "hiprand.h":
		return "rocrand/rocrand_kernel.h"
	case slices.Contains([]rules.Library{"blas", "sparse", "solver", "rand"}, rule.Library):
		return fmt.Sprintf("roc%s/roc%[1]s.h", rule.Library)
	}
	return ""
}

// apply returns the converted text with roc names, and the findings that these do not settle.
func (c rocChoice) apply(before, after *token.File, findings []transform.Finding) (string, []transform.Finding, error) {
	// settle drops the findings at a token of the input, and reports whether there were any.
	settle := func(i int) bool {
		place, count := before.Source.Place(before.Span(i)), len(findings)
		findings = slices.DeleteFunc(findings, func(finding transform.Finding) bool {
			return finding.Line == place.Line && finding.Column <= place.Column && place.Column < finding.EndColumn &&
				strings.HasPrefix(finding.Rule, "cuda-only-")
		})
		return len(findings) < count
	}
	edits, err := c.nameEdits(before, after, settle)
	if err != nil {
		return "", nil, err
	}
	edits = append(edits, c.headerEdits(before, after, edits, settle)...)
	source.SortEdits(edits)
	text, err := source.Apply(after.Source.Text, source.Span{End: len(after.Source.Text)}, edits)
	return text, findings, err
}

// nameEdits pairs the uses of a name in the input with those in the output by their order.
// Several CUDA names may share a HIP name, so those are paired as one family.
func (c rocChoice) nameEdits(before, after *token.File, settle func(int) bool) ([]source.Edit, error) {
	families := map[string][]string{}
	for word := range before.Words() {
		if name, ok := c.set.Name(word); ok && name.HIP != "" && name.HIP != word {
			families[name.HIP] = append(families[name.HIP], word)
		} else {
			families[word] = append(families[word], word)
		}
	}
	var edits []source.Edit
	for _, hip := range slices.Sorted(maps.Keys(families)) {
		if !slices.ContainsFunc(families[hip], func(word string) bool { name, _ := c.set.Name(word); return c.covers(name) }) {
			continue
		}
		words := slices.Compact(slices.Sorted(slices.Values(append(families[hip], hip))))
		olds, news := slices.Sorted(before.Uses(words...)), slices.Sorted(after.Uses(words...))
		if len(olds) != len(news) {
			return nil, fmt.Errorf("the conversion of %s is more than a renaming, so it has no roc form; leave out -roc", families[hip][0])
		}
		for n, old := range olds {
			name, _ := c.set.Name(before.Text(old))
			// A few names are the same in HIP, so that conversion leaves no trace on them.
			if c.covers(name) && (settle(old) || after.Text(news[n]) == name.HIP) {
				edits = append(edits, source.Edit{Span: after.Span(news[n]), Text: name.Roc})
			}
		}
	}
	return edits, nil
}

// headerEdits swaps each library's header, or adds to it where names of the hip library remain.
func (c rocChoice) headerEdits(before, after *token.File, renamed []source.Edit, settle func(int) bool) []source.Edit {
	replacements := map[string]string{} // by the path in the converted text
	for i, included := range includes(before) {
		rule, _ := c.set.Header(included)
		if roc := c.header(included, rule); roc != "" && rule.HIP != "" {
			replacements[rule.HIP] = roc
		} else if roc != "" && settle(i) {
			replacements[included] = roc
		}
	}
	var edits []source.Edit
	for i, included := range includes(after) {
		roc, ok := replacements[included]
		if !ok {
			continue
		}
		text := strings.Replace(after.Text(i), included, roc, 1)
		if library, _, isHIP := strings.Cut(included, "/"); isHIP && usesPrefix(after, library, renamed) {
			text += after.Source.Newline() + "#include " + after.Text(i)
		}
		edits = append(edits, source.Edit{Span: after.Span(i), Text: text})
	}
	return edits
}

// usesPrefix reports whether a name with a prefix, in either case, is left after some edits.
func usesPrefix(f *token.File, prefix string, edits []source.Edit) bool {
	edited := map[source.Span]bool{}
	for _, edit := range edits {
		edited[edit.Span] = true
	}
	for word := range f.Words() {
		if !strings.HasPrefix(strings.ToLower(word), prefix) {
			continue
		}
		for i := range f.Uses(word) {
			if !edited[f.Span(i)] {
				return true
			}
		}
	}
	return false
}
