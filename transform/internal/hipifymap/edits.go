package hipifymap

import (
	"maps"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// Edits returns what the converter does to a file's identifiers and to the paths of toolkit
// and PyTorch includes: one edit for each changed token, sorted. A dropped header gets no text.
// Comments, strings, launches and the twins of project headers are left out.
func (t *Table) Edits(f *token.File) []source.Edit {
	texts := t.customTexts(f)
	covered := -1
	for _, i := range t.candidates(f) {
		if i <= covered {
			continue
		}
		start := f.Span(i).Start
		found, ok := t.matchAt(f.Source.Text, start)
		if !ok {
			continue
		}
		tokens, parts := divide(f, source.Edit{Span: source.Span{Start: start, End: start + found.length}, Text: found.replacement})
		if !hasAny(texts, tokens) {
			for n, part := range parts {
				texts[tokens.First+n] = part
			}
			covered = tokens.Last
		}
	}
	t.replaceAfter(f, texts)
	for _, directive := range f.Directives {
		if i := directive.First + 2; f.Kind(i) == token.HeaderName {
			texts[i] = t.headerName(f, directive.First, i)
		}
	}
	var edits []source.Edit
	for _, i := range slices.Sorted(maps.Keys(texts)) {
		if texts[i] != f.Text(i) && f.Kind(i) != token.String && f.Kind(i) != token.Prose {
			edits = append(edits, source.Edit{Span: f.Span(i), Text: texts[i]})
		}
	}
	return edits
}

// candidates returns, in order, the tokens at which a key may start.
func (t *Table) candidates(f *token.File) []int {
	var candidates []int
	phrases := t.phrases()
	for word := range f.Words() {
		if _, ok := t.lookup(word); ok || phrases[word] != nil || word == "cub" {
			candidates = slices.AppendSeq(candidates, f.Uses(word))
		}
	}
	for _, directive := range f.Directives {
		if directive.Name == "define" && phrases["define"] != nil {
			candidates = append(candidates, directive.First+1)
		}
	}
	slices.Sort(candidates)
	return candidates
}

// customTexts returns the final text of each token that the custom map touches.
func (t *Table) customTexts(f *token.File) map[int]string {
	texts := map[int]string{}
	for edit := range t.custom.edits(f.Source.Text) {
		i := f.IndexAt(edit.Start)
		switch span := f.Span(i); {
		case !span.Contains(edit.Start): // in a comment
		case edit.End <= span.End:
			texts[i] = t.Replace(f.Text(i))
		default:
			edit.Text = t.replaceWords(edit.Text)
			tokens, parts := divide(f, edit)
			if f.Kind(tokens.Last) != token.HeaderName {
				for n, part := range parts {
					texts[tokens.First+n] = part
				}
			}
		}
	}
	return texts
}

// replaceAfter applies the build's own replacements: within each token that the converter changed, and across those that it left.
func (t *Table) replaceAfter(f *token.File, texts map[int]string) {
	if len(t.after.entries) == 0 {
		return
	}
	for i, text := range texts {
		texts[i] = t.after.replace(text)
	}
	for edit := range t.after.edits(f.Source.Text) {
		if !f.Span(f.IndexAt(edit.Start)).Contains(edit.Start) { // in a comment
			continue
		}
		if tokens, parts := divide(f, edit); !hasAny(texts, tokens) && f.Kind(tokens.Last) != token.HeaderName {
			for n, part := range parts {
				texts[tokens.First+n] = part
			}
		}
	}
}

func hasAny(texts map[int]string, tokens token.Range) bool {
	for i := tokens.First; i <= tokens.Last; i++ {
		if _, ok := texts[i]; ok {
			return true
		}
	}
	return false
}

// divide splits an edit of several tokens into one text for each. If the replacement has the same punctuation,
// each word gets its counterpart; otherwise the first token gets all of it.
func divide(f *token.File, edit source.Edit) (token.Range, []string) {
	tokens := token.Range{First: f.IndexAt(edit.Start), Last: f.IndexAt(edit.End - 1)}
	for tokens.Last > tokens.First && (tokens.Last == f.Len() || f.Span(tokens.Last).Start >= edit.End) {
		tokens.Last-- // the key ends with a space
	}
	whole := f.SpanOf(tokens)
	text := f.Source.Text[whole.Start:edit.Start] + edit.Text + f.Source.Text[min(edit.End, whole.End):whole.End]
	text = strings.TrimSpace(text)

	parts, rest := f.Texts(tokens), text
	for n, old := range parts {
		rest = strings.TrimLeft(rest, " ")
		if startsWord(old) && startsWord(rest) {
			parts[n] = head(rest)
		} else if !strings.HasPrefix(rest, old) {
			break
		}
		if rest = rest[len(parts[n]):]; rest == "" && n == len(parts)-1 {
			return tokens, parts
		}
	}
	clear(parts)
	parts[0] = text
	return tokens, parts
}

// headerName returns what becomes of header name i in the directive that starts at token hash.
// Some keys take in the word include and the delimiter, so the whole directive is converted.
func (t *Table) headerName(f *token.File, hash, i int) string {
	line := t.Replace(f.Source.Slice(f.SpanOf(token.Range{First: hash, Last: i})))
	open := strings.IndexAny(line, `<"`)
	if open < 0 || len(line)-open <= len("<>") || !strings.HasPrefix(line, "#") {
		return ""
	}
	name := line[open:]
	// PyTorch's hipify misses any other spacing.
	if included := name[1 : len(name)-1]; t.converter.IsTorch() && line[:open] == "#include " && IsTorchCUDAHeader(included) {
		return name[:1] + rules.TwinPath(included) + name[len(name)-1:]
	}
	return name
}

// IsTorchCUDAHeader reports whether an included path lies in one of PyTorch's own CUDA folders,
// whose headers its hipify points at their twins without looking for them.
func IsTorchCUDAHeader(included string) bool {
	if rest, ok := strings.CutPrefix(included, "ATen/native/"); ok {
		return slices.ContainsFunc([]string{"", "nested/", "quantized/", "sparse/", "transformers/"}, func(folder string) bool {
			return strings.HasPrefix(rest, folder+"cuda")
		})
	}
	return strings.HasPrefix(included, "ATen/cuda") || strings.HasPrefix(included, "THC") && !strings.HasPrefix(included, "THCP")
}
