package perturb

func renameNeutrally(r *rewriter, method *node) {
	r.rename(method, func() string { return r.fresh("v") })
}

func renameMisleadingly(r *rewriter, method *node) { r.rename(method, r.decoyName) }

func (r *rewriter) rename(method *node, newName func() string) {
	for _, v := range r.variablesOf(method) {
		if v.pinned {
			continue
		}
		name := newName()
		for _, mention := range v.mentions {
			r.replace(mention, name)
		}
	}
}
