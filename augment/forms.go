package augment

import (
	"neuroflake/internal/lang/java/perturb"
)

// Group says what a Form is for.
type Group string

// The groups. Training shares no form, decoy code or decoy word with the other two.
const (
	// Training forms enlarge a training set.
	Training Group = "training"
	// Removable forms are stress forms that the canonical form was built to remove.
	Removable Group = "removable"
	// Surviving forms are stress forms that the canonical form was not built to remove.
	Surviving Group = "surviving"
)

// Form is one kind of perturbation.
type Form struct {
	Name    string `json:"name"`
	Group   Group  `json:"group"`
	Summary string `json:"summary"`
	// Compiles is false for a form that javac refuses.
	Compiles bool `json:"compiles"`
}

// Forms lists every form, by group.
func Forms() []Form {
	var forms []Form
	for _, form := range perturb.Forms() {
		forms = append(forms, newForm(form))
	}
	return forms
}

// Lookup returns the form of a name. It also describes a combination, "a+b":
// that is in the last of its parts' groups, in the order Training, Removable, Surviving.
func Lookup(name string) (Form, error) {
	form, err := perturb.Lookup(name)
	return newForm(form), err
}

func newForm(f perturb.Form) Form { return Form{f.Name, Group(f.Group), f.Summary, f.Compiles} }
