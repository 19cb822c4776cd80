// Package upgrade moves stacks that the retired module or our own release deployed to the working
// tree, with the real azurerm provider on the simulator.
package upgrade
