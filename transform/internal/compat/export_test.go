package compat

// Helpers lists every helper, in the header's order.
func Helpers() []Helper {
	var all []Helper
	for _, s := range loadIndex().sections {
		for _, e := range s.entries {
			h, _ := e.get()
			all = append(all, h)
		}
	}
	return all
}

// BuildIndex does the work of the first lookup.
func BuildIndex() { buildIndex() }
