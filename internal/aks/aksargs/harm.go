package aksargs

// Harm is what a change in place takes down, and when. A row that can change in place has at least
// one, which may say that it is [Harmless].
type Harm struct {
	Kind HarmKind
	When Trigger
	// Value is what the trigger compares with.
	Value string
	// What says what goes down, and Safer how to make the change without that. Both are sentences.
	What, Safer string
}

// HarmKind sorts harms into check's rules.
type HarmKind int

// A Harmless block decides for the rows inside it. So does one that any change makes harmful.
const (
	Harmless HarmKind = iota
	Reimages
	RemovesNodes
	EvictsPods
	DropsData
	DeletesChild
	ChangesOS
	CutsAccess
	SwitchesOff
	LowersTier
	RestartsAPI
)

// Trigger is the kind of change that does the harm. An absent value counts as the row's Default.
type Trigger int

// The triggers.
const (
	// Changes is any change, also inside a block.
	Changes Trigger = iota
	// TurnsOn is from false, empty or absent to anything else, and TurnsOff the reverse.
	TurnsOn
	TurnsOff
	// Swaps is from one value to another, neither of them empty.
	Swaps
	// Becomes is to the harm's Value, and Crosses is to it or from it.
	Becomes
	Crosses
	// Lowers is to a smaller positive number, or to an earlier one of the row's Values.
	Lowers
	// LosesItem is to a list that lacks an item. If Value is set, items are blocks that go by that attribute.
	LosesItem
	// LosesActiveItem is to a list that lacks a named block in which the attribute Value was true.
	LosesActiveItem
	// ChangesItem is an edit of such a block that may let less through.
	ChangesItem
	// GainsItem is to a list with a new item that holds Value.
	GainsItem
	// Narrows is to a list of ranges that leaves out an address. An empty list leaves out none.
	Narrows
	// SwapsFamily is from Ubuntu to Azure Linux, or back.
	SwapsFamily
	// ShrinksPool needs all of a pool's counts together.
	ShrinksPool
)
