"""What models that are built from several learners have in common."""

import copy
from collections.abc import Mapping
from typing import Self

from baseline_learners.core.hints import Hints, combined
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Parameter
from baseline_learners.core.settings import assuming
from limited_info_envs.core.feedback import FEEDBACK_LEVELS
from limited_info_envs.lanes.policy import Task


class Composite(Learner):
    """Its parameters are those that its members were not given, under names that say whose they are."""

    def compose(self, members: dict[str, Learner], own: Mapping[str, Mapping[str, Parameter]]) -> None:
        """Call this from the constructor, and then set what was given. ``own`` adds parameters, by member."""
        declared, values = dict[str, Parameter](), {}
        for label, member in members.items():
            declared |= own.get(label, {})
            for name, each in member.declared.items():
                if each.searched_by_lane and name not in member.given:
                    key = self.key(label, member, name)
                    declared[key], values[key] = each, getattr(member, name)
        vars(self).update(declared=declared)
        Learner.__init__(self)
        vars(self).update(values)
        self._adopt(members)

    @staticmethod
    def key(label: str, member: Learner, name: str) -> str:
        """What the whole calls the parameter ``name`` of ``member``, whose ``label`` that is."""
        return f"{label}.{name}"

    @property
    def members(self) -> dict[str, Learner]:
        """Each by its label, with this model's values of its parameters."""
        found = {}
        for label, member in self._members.items():
            keys = {name: self.key(label, member, name) for name in member.declared if name not in member.given}
            found[label] = own = assuming(member, self.assumed_range)
            vars(own).update({name: getattr(self, key) for name, key in keys.items() if key in self.declared})
            own.given = member.given.union(name for name, key in keys.items() if key in self.given)
        return found

    @property
    def members_as_given(self) -> dict[str, Learner]:
        """Each by its label, without this model's values."""
        return self._members

    @property
    def hints(self) -> Hints:
        """Those of its members, combined."""
        return combined([each.hints for each in self._members.values()])

    def bound_to(self, task: Task) -> Learner:
        """With each member bound to ``task``."""
        return self._with_members_bound(task)

    def _with_members_bound(self, task: Task) -> Self:
        members = {label: each.bound_to(task) for label, each in self._members.items()}
        if all(each is self._members[label] for label, each in members.items()):
            return self
        changed = copy.copy(self)
        changed._adopt(members)
        return changed

    def _adopt(self, members: dict[str, Learner]) -> None:
        self._members = members
        needs = max((each.needs for each in members.values()), key=FEEDBACK_LEVELS.index)
        reads = max((each.reads for each in members.values()), key=FEEDBACK_LEVELS.index)
        vars(self).update(needs=needs, reads=reads)
