// What users know as `math`. It is apart from index.ts so that a page which does not import it can do without the rest.
export * from './index.ts';
