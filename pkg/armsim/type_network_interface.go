package armsim

const interfaceType = "Microsoft.Network/networkInterfaces"

func init() {
	registerPolled(Type{
		Name: interfaceType,
		Fill: fillInterface,
		CheckDelete: func(c *Change) error {
			if machine := c.Old.String("properties.virtualMachine.id"); c.Store.lookup(machine) != nil {
				return badRequest("NicInUse", "Network Interface %s is used by existing resource %s.", c.ID, machine)
			}
			return nil
		},
	})
}

func fillInterface(c *Change) {
	const address = "properties.privateIPAddress"
	assignResourceGUID(c)
	c.keep("properties.virtualMachine")
	nameEntries(c)
	configurations := c.New.Objects("properties.ipConfigurations")
	for _, configuration := range configurations {
		subnet := configuration.String("properties.subnet.id")
		for _, before := range c.Old.Objects("properties.ipConfigurations") {
			if before.is("name", configuration.String("name")) && before.is("properties.subnet.id", subnet) {
				configuration.Default(address, before.String(address))
			}
		}
		if !configuration.Has(address) {
			configuration.Set(address, c.Store.freeAddress(subnet, configurations))
		}
		configuration.Default("properties.privateIPAllocationMethod", "Dynamic")
		configuration.Default("properties.privateIPAddressVersion", "IPv4")
	}
	if len(configurations) == 1 {
		configurations[0].Set("properties.primary", true)
	}
}
