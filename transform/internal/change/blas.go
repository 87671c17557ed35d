package change

import "github.com/hipshift/hipshift/rules"

// convertComputeTypes mends the older form of a matrix product that cuBLAS still takes and hipBLAS does not.
func (p *planner) convertComputeTypes() {
	words := rules.Words()
	for i := range p.Uses(words.API.Gemms...) {
		call, _ := p.Call(i)
		if len(call.Arguments) < 2 || !p.mayConvert(i) {
			continue
		}
		compute := call.Arguments[len(call.Arguments)-2]
		if hip := words.ComputeTypes[p.Text(compute.First)]; hip != "" && compute.Len() == 1 && p.mayChange(compute.First) {
			p.add(compute, Substitute{hip})
			p.count("blas", 0)
		}
	}
}
