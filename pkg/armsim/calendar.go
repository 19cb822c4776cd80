package armsim

import "time"

// SetDate moves the calendar to another day, as Options.On sets it at the start. The zero time
// takes the calendar away. What is already deployed stays as it is.
func (s *Server) SetDate(on time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.store.versions.on = on
}
