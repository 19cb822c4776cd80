package holdfasttest

import "maps"

// SetEnv sets one variable of [Options.Env] for the commands that follow. With
// "ARM_FIVEPOINTZERO_BETA" and "true", it moves a deployed stack to azurerm 4's preview of 5.
func (s *Stack) SetEnv(name, value string) {
	// Forks and the caller share the old map.
	env := map[string]string{}
	maps.Copy(env, s.options.Env)
	env[name] = value
	s.options.Env = env
}
