package change

// keepRawHalfBits keeps the numbers that initialize a __half_raw from becoming its value.
func (p *planner) keepRawHalfBits() {
	if p.OnlyRenames() {
		return
	}
	for element := range p.RawHalfBits() {
		if p.mayChange(element.First) && p.Shared(element.First) {
			p.add(element, Wrap{p.needHelper(element.First, "hipshift::half_bits").Name + "(", ")"})
			p.count("device", 0)
		}
	}
}
