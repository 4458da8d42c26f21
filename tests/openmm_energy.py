"""The interface energy as OpenMM evaluates the same formula, for the tests and the benchmarks."""

import numpy as np
import openmm

from reportgen.structure.parameters import CONTACT_ENERGY, HEAVY_SLOTS


def _energy(force, sides, parameters, platform):
    system, sizes = openmm.System(), [len(side.xyz) for side in sides]
    for side in sides:
        for values in np.column_stack(parameters(side)).tolist():
            system.addParticle(1)
            force.addParticle(values)
    force.addInteractionGroup(range(sizes[0]), range(sizes[0], sum(sizes)))
    system.addForce(force)
    context = openmm.Context(system, openmm.VerletIntegrator(1), openmm.Platform.getPlatformByName(platform))
    context.setPositions(np.vstack([side.xyz for side in sides]))
    return lambda: context.getState(getEnergy=True).getPotentialEnergy()._value


def evaluators(sides, platform):
    """Two functions, for the electrostatic and the desolvation total. Units pass through unconverted."""
    coulomb = openmm.CustomNonbondedForce("332 * q1 * q2 / (4 * max(r, R1 + R2)^2)")
    coulomb.addPerParticleParameter("q")
    coulomb.addPerParticleParameter("R")
    contact = openmm.CustomNonbondedForce(
        "e(k1, k2) * (1 - 3*t^2 + 2*t^3) / 21; t = min(1, max(0, (r - 5) / 2))"
    )
    contact.addPerParticleParameter("k")
    contact.addTabulatedFunction("e", openmm.Discrete2DFunction(18, 18, CONTACT_ENERGY.ravel().tolist()))
    contact.setNonbondedMethod(contact.CutoffNonPeriodic)
    contact.setCutoffDistance(7)
    charged = [side.where(side.charge != 0) for side in sides]
    heavy = [side.where(side.slot < HEAVY_SLOTS) for side in sides]
    return (
        _energy(coulomb, charged, lambda side: (side.charge, side.radius), platform),
        _energy(contact, heavy, lambda side: (side.contact_type,), platform),
    )
