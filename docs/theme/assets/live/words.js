/** Fill the `{fields}` of one of a scene's words. */
export const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, field) => values[field]);
