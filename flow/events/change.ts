export const CHANGE_GOVERNANCE_EVENTS = {};

export const CHANGE_OPERATION_EVENTS = {};
