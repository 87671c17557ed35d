package rewrite

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// swapPastedPrefixes converts `cuda##name` where it can see every name that the macro builds,
// and they all keep the rest of their spelling.
func (e *editor) swapPastedPrefixes() {
	if e.Node.Language != project.CUDASource && e.Node.Language != project.HostSource || len(e.Node.Includers) > 0 {
		return // other files may use the macro
	}
	for paste := range e.Uses("##") {
		if i := paste - 1; e.free(i) && e.Shared(i) && e.IsToolkitPrefix(i) && !e.Is(paste+2, "##") && !units.PastesHIP(e.File, paste) {
			if prefix := e.commonHIPPrefix(i); prefix != "" {
				e.replace(lint.At(i), prefix)
				e.count("runtime", 0)
			}
		}
	}
}

func (e *editor) commonHIPPrefix(i int) (common string) {
	directive, _ := e.DirectiveOf(i)
	_, parameters := e.MacroBody(directive)
	names := slices.DeleteFunc(e.Texts(parameters), func(word string) bool { return word == "(" || word == "," || word == ")" })
	position := slices.Index(names, e.Text(i+2))
	for use := range e.Uses(e.Text(directive.First + 2)) {
		if directive.Contains(use) || e.Is(use-1, "undef", "ifdef", "ifndef") {
			continue
		}
		call, _ := e.Call(use)
		if position < 0 || position >= len(call.Arguments) || call.Arguments[position].Len() != 1 {
			return ""
		}
		rest := e.Text(call.Arguments[position].First)
		name, _ := e.Rules.Name(e.Text(i) + rest)
		prefix, ok := strings.CutSuffix(name.HIP, rest)
		if !ok || prefix == "" || common != "" && prefix != common || !name.Includes(e.Matrix.Oldest) || len(e.Rules.Calls(e.Text(i)+rest)) > 0 {
			return ""
		}
		common = prefix
	}
	return common
}
