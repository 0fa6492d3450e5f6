import type { Consumer, Project } from '../../clients/consumer';
import type { Asked, Deployment } from '../../config/deployments/deployment';
import { jvmOptionsOf } from '../../config/deployments/options';
import { environmentVariant } from '../../config/variants';
import { perNode } from '../../text/once';
import { siteKey } from '../../text/source';
import type { Environments, Placement } from './environments';

interface Search {
  project: Project;
  environments: Environments;
  /** One file's consumers, each with its variants. */
  find: (project: Project) => Consumer[][];
  /** Runs the rules on a copy of a consumer, which may ask for more settings than finding it did. */
  rehearse: (copy: Consumer, original: Consumer) => void;
}

const answersAlike = ({ names, checks }: Asked, deployment: Deployment): boolean =>
  ![...names].some((name) => deployment.variables.has(name)) &&
  !jvmOptionsOf(deployment).properties.some(({ key }) => names.has(key)) &&
  checks.every((isAlike) => isAlike(deployment));

const placeOf = ([consumer]: readonly Consumer[]): string =>
  consumer
    ? `${siteKey(consumer.site)} ${siteKey(consumer.handler)} ${consumer.run.application.modules[0]?.folder ?? ''}`
    : '';

/** A file's consumers under the chosen environment; or with none chosen, each followed by itself in every environment. */
export function inEnvironments({ project, environments, find, rehearse }: Search): Consumer[][] {
  const asked: Asked = { names: new Set(), checks: [] };
  const found = find({ ...project, asked });
  const chosen = environments.chosen();
  const foundIn = perNode((deployment: Deployment) => find({ ...project, deployment }));

  function placed(variants: Consumer[], { environment, label, deployment }: Placement, isMain: boolean): Consumer[] {
    // Beside the main one, it stands for the profiles that it runs under by itself.
    const kept = (all: Consumer[]): Consumer[] => (isMain ? all : all.filter(({ profile }) => profile === undefined));
    const moved = (consumer: Consumer): Consumer => ({
      ...consumer,
      deployment,
      environment,
      profile: isMain ? consumer.profile : environmentVariant(label),
    });
    if (answersAlike(asked, deployment)) {
      const copies = kept(variants).map((original) => {
        const copy = moved(original);
        rehearse(copy, original);
        return copy;
      });
      if (answersAlike(asked, deployment)) return copies;
    }
    const atItsPlace = (all: Consumer[][]): Consumer[][] => all.filter((each) => placeOf(each) === placeOf(variants));
    const again = atItsPlace(foundIn(deployment))[atItsPlace(found).indexOf(variants)] ?? [];
    return kept(again)
      .filter(({ dormant }) => isMain || !dormant)
      .map(moved);
  }

  return found.flatMap((variants) => {
    const placements = variants[0] ? environments.placementsOf(variants[0]) : [];
    if (chosen === undefined) return [[...variants, ...placements.flatMap((each) => placed(variants, each, false))]];
    if (placements.length === 0) return [variants.map((consumer) => ({ ...consumer, environment: chosen }))];
    // The environment's profiles may leave it out of one container, or of all.
    const main = placements.findIndex((each) => placed(variants, each, true).length > 0);
    return main < 0 ? [] : [placements.slice(main).flatMap((each, at) => placed(variants, each, at === 0))];
  });
}
