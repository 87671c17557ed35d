package change

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// swapPastedPrefixes converts `cuda##name` where it can see every name that the macro builds,
// and they all keep the rest of their spelling.
func (p *planner) swapPastedPrefixes() {
	if p.Node.Language != project.CUDASource && p.Node.Language != project.HostSource || len(p.Node.Includers) > 0 {
		return // other files may use the macro
	}
	for paste := range p.Uses("##") {
		if i := paste - 1; p.mayChange(i) && p.Shared(i) && p.IsToolkitPrefix(i) && !p.Is(paste+2, "##") && !units.PastesHIP(p.File.File, paste) {
			if prefix := p.commonHIPPrefix(i); prefix != "" {
				p.add(token.At(i), Substitute{prefix})
				p.count("runtime", 0)
			}
		}
	}
}

func (p *planner) commonHIPPrefix(i int) (common string) {
	directive, _ := p.DirectiveOf(i)
	_, parameters := p.MacroBody(directive)
	names := slices.DeleteFunc(p.Texts(parameters), func(word string) bool { return word == "(" || word == "," || word == ")" })
	position := slices.Index(names, p.Text(i+2))
	for use := range p.Uses(p.Text(directive.First + 2)) {
		if directive.Contains(use) || p.Is(use-1, "undef", "ifdef", "ifndef") {
			continue
		}
		call, _ := p.Call(use)
		if position < 0 || position >= len(call.Arguments) || call.Arguments[position].Len() != 1 {
			return ""
		}
		rest := p.Text(call.Arguments[position].First)
		name, _ := p.Rules().Name(p.Text(i) + rest)
		prefix, ok := strings.CutSuffix(name.HIP, rest)
		if !ok || prefix == "" || common != "" && prefix != common || !name.Includes(p.Matrix().Oldest) || len(p.Rules().Calls(p.Text(i)+rest)) > 0 {
			return ""
		}
		common = prefix
	}
	return common
}
