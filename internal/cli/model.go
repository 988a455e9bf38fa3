package cli

import "github.com/searchdocs/searchdocs/research"

// addModels sets the models that the settings name.
func (a *app) addModels(*research.Options) error {
	if a.settings.model != "" && a.settings.model != "none" {
		return usageError("the model %q is unknown", a.settings.model).WithHint("Use --model none.")
	}
	return nil
}
