"""Problems that a spec itself spells out: `type: question` and `type: written`."""
